; from 23 to 22
; returns: 128
; llc: -O0
target triple = "x86_64-unknown-linux-gnu"

@negative = global bfloat 0xRBF80

define i32 @main() {
  %negative = load volatile bfloat, ptr @negative
  %least = call bfloat @llvm.copysign.bf16(bfloat 0xR0001, bfloat %negative)
  %bits = bitcast bfloat %least to i16
  %high = lshr i16 %bits, 8
  %status = zext i16 %high to i32
  ret i32 %status
}
