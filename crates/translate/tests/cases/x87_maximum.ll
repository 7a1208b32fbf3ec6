; from 23 to 22
; llc: -O0
; shows: greatest:
target triple = "x86_64-unknown-linux-gnu"

define x86_fp80 @greatest(x86_fp80 %x, x86_fp80 %y) {
  %greatest = call x86_fp80 @llvm.maximum.f80(x86_fp80 %x, x86_fp80 %y)
  ret x86_fp80 %greatest
}
