; from 3.0 to 2.9, 3.0, 3.2, 22
; returns: 3
declare i32 @__gxx_personality_v0(...)

define void @nothing() {
  ret void
}

define i32 @main() {
entry:
  invoke void @nothing() to label %second unwind label %both
second:
  invoke void @nothing() to label %both unwind label %both
both:
  %status = phi i32 [ 1, %entry ], [ 3, %second ], [ 3, %second ]
  %pad = landingpad { i8*, i32 } personality i32 (...)* @__gxx_personality_v0 cleanup
  ret i32 %status
}
