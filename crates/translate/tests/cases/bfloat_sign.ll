; from 23 to 22, 17, 14
; returns: 191
; llc: -O0
target triple = "x86_64-unknown-linux-gnu"

@negative = global bfloat -2.0

define i32 @main() {
  %sign = load volatile bfloat, ptr @negative
  %signed = call bfloat @llvm.copysign(bfloat 1.0, bfloat %sign)
  %bits = bitcast bfloat %signed to i16
  %high = lshr i16 %bits, 8
  %status = zext i16 %high to i32
  ret i32 %status
}
