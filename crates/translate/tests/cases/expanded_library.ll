; from 22 to 22 llvm.*
; edges: float as double x86_fp80 fp128
target triple = "x86_64-unknown-linux-gnu"
define float @try.sqrt(float %a) { %r = call float @llvm.sqrt(float %a) ret float %r }
define float @try.sin(float %a) { %r = call float @llvm.sin(float %a) ret float %r }
define float @try.cos(float %a) { %r = call float @llvm.cos(float %a) ret float %r }
define float @try.tan(float %a) { %r = call float @llvm.tan(float %a) ret float %r }
define float @try.asin(float %a) { %r = call float @llvm.asin(float %a) ret float %r }
define float @try.acos(float %a) { %r = call float @llvm.acos(float %a) ret float %r }
define float @try.atan(float %a) { %r = call float @llvm.atan(float %a) ret float %r }
define float @try.sinh(float %a) { %r = call float @llvm.sinh(float %a) ret float %r }
define float @try.cosh(float %a) { %r = call float @llvm.cosh(float %a) ret float %r }
define float @try.tanh(float %a) { %r = call float @llvm.tanh(float %a) ret float %r }
define float @try.exp(float %a) { %r = call float @llvm.exp(float %a) ret float %r }
define float @try.exp2(float %a) { %r = call float @llvm.exp2(float %a) ret float %r }
define float @try.exp10(float %a) { %r = call float @llvm.exp10(float %a) ret float %r }
define float @try.log(float %a) { %r = call float @llvm.log(float %a) ret float %r }
define float @try.log2(float %a) { %r = call float @llvm.log2(float %a) ret float %r }
define float @try.log10(float %a) { %r = call float @llvm.log10(float %a) ret float %r }
define float @try.floor(float %a) { %r = call float @llvm.floor(float %a) ret float %r }
define float @try.ceil(float %a) { %r = call float @llvm.ceil(float %a) ret float %r }
define float @try.trunc(float %a) { %r = call float @llvm.trunc(float %a) ret float %r }
define float @try.rint(float %a) { %r = call float @llvm.rint(float %a) ret float %r }
define float @try.nearbyint(float %a) { %r = call float @llvm.nearbyint(float %a) ret float %r }
define float @try.round(float %a) { %r = call float @llvm.round(float %a) ret float %r }
define float @try.roundeven(float %a) { %r = call float @llvm.roundeven(float %a) ret float %r }
define float @try.pow(float %a, float %b) { %r = call float @llvm.pow(float %a, float %b) ret float %r }
define float @try.atan2(float %a, float %b) { %r = call float @llvm.atan2(float %a, float %b) ret float %r }
define float @try.ldexp(float %a, i32 %b) { %r = call float @llvm.ldexp(float %a, i32 %b) ret float %r }

; The exponent of an infinity is open, and so is an integer that does not fit.
define internal float @within_range(float %a) {
  %size = call float @llvm.fabs(float %a)
  %limit = uitofp i16 60000 to float
  %fits = fcmp olt float %size, %limit
  %r = select i1 %fits, float %a, float %limit
  ret float %r
}
define {float, i32} @try.frexp(float %a) {
  %x = call float @within_range(float %a)
  %r = call {float, i32} @llvm.frexp(float %x)
  ret {float, i32} %r
}
define i32 @try.lrint(float %a) {
  %x = call float @within_range(float %a)
  %r = call i32 @llvm.lrint(float %x)
  ret i32 %r
}
define i64 @try.llrint(float %a) {
  %x = call float @within_range(float %a)
  %r = call i64 @llvm.llrint(float %x)
  ret i64 %r
}
define i64 @try.lround(float %a) {
  %x = call float @within_range(float %a)
  %r = call i64 @llvm.lround(float %x)
  ret i64 %r
}
define i64 @try.llround(float %a) {
  %x = call float @within_range(float %a)
  %r = call i64 @llvm.llround(float %x)
  ret i64 %r
}
