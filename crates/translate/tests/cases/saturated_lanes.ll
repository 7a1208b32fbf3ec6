; from 22 to 21, 20
; returns: 42
; opt: -O2
; llc: -O2
target triple = "x86_64-unknown-linux-gnu"

@numbers = global <2 x float> <float 0x7FF8000000000000, float 1.0>

define i64 @first(ptr %p) noinline {
  %numbers = load <2 x float>, ptr %p
  %lanes = call <2 x i3> @llvm.fptoui.sat.v2i3.v2f32(<2 x float> %numbers)
  %lane = extractelement <2 x i3> %lanes, i64 0
  %wide = zext i3 %lane to i64
  ret i64 %wide
}

@callee = global ptr @first

define i32 @main() {
  %callee = load volatile ptr, ptr @callee
  %zero = call i64 %callee(ptr @numbers)
  %is_zero = icmp eq i64 %zero, 0
  %status = select i1 %is_zero, i32 42, i32 1
  ret i32 %status
}
