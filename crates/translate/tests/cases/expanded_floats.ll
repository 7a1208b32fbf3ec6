; from 22 to 22 llvm.*
; edges: float as half double x86_fp80 fp128
target triple = "x86_64-unknown-linux-gnu"
define float @try.fabs(float %a) { %r = call float @llvm.fabs(float %a) ret float %r }
define float @try.copysign(float %a, float %b) { %r = call float @llvm.copysign(float %a, float %b) ret float %r }
define float @try.canonicalize(float %a) { %r = call float @llvm.canonicalize(float %a) ret float %r }
define float @try.minimumnum(float %a, float %b) { %r = call float @llvm.minimumnum(float %a, float %b) ret float %r }
define float @try.maximumnum(float %a, float %b) { %r = call float @llvm.maximumnum(float %a, float %b) ret float %r }
define i8 @try.fptosi.sat(float %a) { %r = call i8 @llvm.fptosi.sat(float %a) ret i8 %r }
define i64 @try.fptoui.sat(float %a) { %r = call i64 @llvm.fptoui.sat(float %a) ret i64 %r }
define i1 @try.is.fpclass(float %a) { %r = call i1 @llvm.is.fpclass(float %a, i32 409) ret i1 %r }
define i1 @try.is.fpclass.others(float %a) { %r = call i1 @llvm.is.fpclass(float %a, i32 614) ret i1 %r }
define float @try.fma(float %a, float %b, float %c) { %r = call float @llvm.fma(float %a, float %b, float %c) ret float %r }
define float @try.arithmetic.fence(float %a) { %r = call float @llvm.arithmetic.fence(float %a) ret float %r }

; Which of two zeros they give is open.
define float @try.minnum(float %a, float %b) {
  %v = call float @llvm.minnum(float %a, float %b)
  %r = fadd float %v, zeroinitializer
  ret float %r
}
define float @try.maxnum(float %a, float %b) {
  %v = call float @llvm.maxnum(float %a, float %b)
  %r = fadd float %v, zeroinitializer
  ret float %r
}
