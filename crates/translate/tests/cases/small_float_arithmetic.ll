; from 22 to 15, 14
; edges:
target triple = "x86_64-unknown-linux-gnu"
define internal half @try.twice(half %a, half %b) {
  %x = fmul half %a, %b
  %r = fadd half %x, %a
  ret half %r
}
define internal half @try.fneg(half %a) { %r = fneg half %a ret half %r }
define internal i1 @try.fcmp(half %a, half %b) { %r = fcmp olt half %a, %b ret i1 %r }
define internal half @try.fptrunc(double %a) { %r = fptrunc double %a to half ret half %r }
define internal half @try.sitofp(i64 %a) { %r = sitofp i64 %a to half ret half %r }
define internal half @try.fma(half %a, half %b, half %c) { %r = call half @llvm.fma(half %a, half %b, half %c) ret half %r }
define internal half @try.floor(half %a) { %r = call half @llvm.floor(half %a) ret half %r }
define internal half @try.ldexp(half %a, i32 %b) { %r = call half @llvm.ldexp(half %a, i32 %b) ret half %r }
define internal {half, i32} @try.frexp(i12 %a) {
  %x = uitofp i12 %a to half
  %r = call {half, i32} @llvm.frexp(half %x)
  ret {half, i32} %r
}
define internal i32 @try.lrint(i12 %a) {
  %x = sitofp i12 %a to half
  %r = call i32 @llvm.lrint(half %x)
  ret i32 %r
}
