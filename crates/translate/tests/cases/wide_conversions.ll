; from 22 to 16, 15
; edges: i129 as i200 i65
; LLVM 22 itself overflows wrongly, and rounds twice to `x86_fp80`.
target triple = "x86_64-unknown-linux-gnu"
define double @try.sitofp(i129 %a) { %r = sitofp i129 %a to double ret double %r }
define x86_fp80 @try.uitofp(i129 %a) {
  %x = and i129 %a, u0xFFFFFFFFFFFFFFFF
  %r = uitofp i129 %x to x86_fp80
  ret x86_fp80 %r
}
define i129 @try.fptosi(i64 %a, i8 %b) {
  %x = sitofp i64 %a to double
  %y = uitofp i8 %b to double
  %z = fmul double %x, %y
  %w = fdiv double %z, 256.0
  %r = fptosi double %w to i129
  ret i129 %r
}
