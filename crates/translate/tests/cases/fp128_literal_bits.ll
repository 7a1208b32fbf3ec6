; from 22 to 10, 9
; returns: 42
; llc: -O0
target triple = "x86_64-unknown-linux-gnu"

define <2 x i64> @words() {
  %bits = bitcast fp128 0xL000000000000002A4000400000000000 to i128
  %words = bitcast i128 %bits to <2 x i64>
  ret <2 x i64> %words
}

define i32 @main() {
  %words = call <2 x i64> @words()
  %low = extractelement <2 x i64> %words, i32 0
  %status = trunc i64 %low to i32
  ret i32 %status
}
