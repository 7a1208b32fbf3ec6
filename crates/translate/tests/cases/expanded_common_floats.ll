; from 22 to 22 llvm.*
; edges: float as double
; LLVM 22 itself cannot compile these on all other types.
target triple = "x86_64-unknown-linux-gnu"
define float @try.minimum(float %a, float %b) { %r = call float @llvm.minimum(float %a, float %b) ret float %r }
define float @try.maximum(float %a, float %b) { %r = call float @llvm.maximum(float %a, float %b) ret float %r }
define float @try.fmuladd(float %a, float %b, float %c) { %r = call float @llvm.fmuladd(float %a, float %b, float %c) ret float %r }
define {float, float} @try.modf(float %a) { %r = call {float, float} @llvm.modf(float %a) ret {float, float} %r }
define {float, float} @try.sincos(float %a) { %r = call {float, float} @llvm.sincos(float %a) ret {float, float} %r }
define float @try.convert.from.fp16(i16 %a) { %r = call float @llvm.convert.from.fp16(i16 %a) ret float %r }
define half @try.convert.to.fp16(float %a) {
  %v = call i16 @llvm.convert.to.fp16(float %a)
  %r = bitcast i16 %v to half
  ret half %r
}
