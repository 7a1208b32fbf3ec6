; from 22 to 2.9
; opt: -O2
; returns: 42
target triple = "x86_64-unknown-linux-gnu"

@_ZTIi = external constant ptr
@count = global i32 41

declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare i32 @__gxx_personality_v0(...)
declare void @exit(i32)

define internal void @clean() personality ptr @__gxx_personality_v0 {
  %exception = call ptr @__cxa_allocate_exception(i64 4)
  invoke void @__cxa_throw(ptr %exception, ptr @_ZTIi, ptr null) to label %done unwind label %pad
done:
  ret void
pad:
  %pair = landingpad { ptr, i32 } cleanup
  %old = atomicrmw add ptr @count, i32 1 monotonic
  %is_first = icmp eq i32 %old, 41
  br i1 %is_first, label %onward, label %twice
onward:
  resume { ptr, i32 } %pair
twice:
  call void @exit(i32 1)
  unreachable
}

define i32 @main() personality ptr @__gxx_personality_v0 {
  invoke void @clean() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %pair = landingpad { ptr, i32 } catch ptr @_ZTIi
  %status = load volatile i32, ptr @count
  ret i32 %status
}
