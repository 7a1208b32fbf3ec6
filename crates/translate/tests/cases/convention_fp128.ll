; from 22 to 21, 20, 14
; shows: (%rdx)
target triple = "x86_64-pc-windows-gnu"

define fp128 @second(fp128 %a, fp128 %b) {
  ret fp128 %b
}
