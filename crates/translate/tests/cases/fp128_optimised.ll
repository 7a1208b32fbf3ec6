; from 22 to 9, 3.8
; returns: 42
; opt: -O2
; llc: -O0
target triple = "x86_64-unknown-linux-gnu"

@numbers = global <2 x fp128> <fp128 0xL000000000000002A4000400000000000, fp128 0xL00000000000000004000400000000000>
@words = global <2 x i128> zeroinitializer

define i32 @main() {
  %numbers = load volatile <2 x fp128>, ptr @numbers
  %twice = fadd <2 x fp128> %numbers, %numbers
  %words = bitcast <2 x fp128> %twice to <2 x i128>
  store <2 x i128> %words, ptr @words
  %low = extractelement <2 x i128> %words, i32 0
  %status = trunc i128 %low to i32
  ret i32 %status
}
