; from 14 to 3.6, 2.9
; returns: 7
target triple = "x86_64-unknown-linux-gnu"

@_ZTIi = external constant i8*

declare i8* @__cxa_allocate_exception(i64)
declare void @__cxa_throw(i8*, i8*, i8*)
declare i32 @__gxx_personality_v0(...)
declare i32 @llvm.eh.typeid.for(i8*)

define void @throw_through_cleanup(i32* %status) personality i32 (...)* @__gxx_personality_v0 {
  %memory = call i8* @__cxa_allocate_exception(i64 4)
  invoke void @__cxa_throw(i8* %memory, i8* bitcast (i8** @_ZTIi to i8*), i8* null) to label %never unwind label %cleanup
never:
  unreachable
cleanup:
  %exception = landingpad { i8*, i32 } cleanup
  store i32 7, i32* %status
  resume { i8*, i32 } %exception
}

define i32 @main() personality i32 (...)* @__gxx_personality_v0 {
  %cell = alloca i32
  invoke void @throw_through_cleanup(i32* %cell) to label %missed unwind label %landing
landing:
  %exception = landingpad { i8*, i32 } catch i8* bitcast (i8** @_ZTIi to i8*)
  %selector = extractvalue { i8*, i32 } %exception, 1
  %int = call i32 @llvm.eh.typeid.for(i8* bitcast (i8** @_ZTIi to i8*))
  %is_int = icmp eq i32 %selector, %int
  %stored = load i32, i32* %cell
  %status = select i1 %is_int, i32 %stored, i32 2
  ret i32 %status
missed:
  ret i32 1
}
