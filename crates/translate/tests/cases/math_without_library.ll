; from 22 to 14 triple=nvptx64-nvidia-cuda
; edges: float as double
; detour: bpfel
define float @try.ldexp(float %a, i32 %b) { %r = call float @llvm.ldexp(float %a, i32 %b) ret float %r }
define float @try.ldexp.near(float %a, i8 %b) {
  %wide = sext i8 %b to i32
  %r = call float @llvm.ldexp(float %a, i32 %wide)
  ret float %r
}
define float @try.round(float %a) { %r = call float @llvm.round(float %a) ret float %r }

define float @try.frexp.fraction(float %a) {
  %pair = call { float, i32 } @llvm.frexp(float %a)
  %r = extractvalue { float, i32 } %pair, 0
  ret float %r
}

define i32 @try.frexp.exponent(float %a) {
  %pair = call { float, i32 } @llvm.frexp(float %a)
  %r = extractvalue { float, i32 } %pair, 1
  %magnitude = call float @llvm.fabs(float %a)
  %finite = fcmp olt float %magnitude, 0x7FF0000000000000
  %known = select i1 %finite, i32 %r, i32 0
  ret i32 %known
}
