; from 22 to 14
; returns: 0
; Each is a tie that only the last bits decide, where rounding twice goes wrong.
target triple = "x86_64-unknown-linux-gnu"

@integer = global i64 u0x4040000000000001
@short = global i24 257
@tiny = global bfloat 0xR0001

define i32 @main() {
  %integer = load volatile i64, ptr @integer
  %short = load volatile i24, ptr @short
  %tiny = load volatile bfloat, ptr @tiny
  %above = uitofp i64 %integer to bfloat
  %even = sitofp i24 %short to bfloat
  %fused = call bfloat @llvm.fma(bfloat 0xR3FC0, bfloat 0xR3F83, bfloat %tiny)
  %first = fcmp une bfloat %above, 0xR5E81
  %second = fcmp une bfloat %even, 256.0
  %third = fcmp une bfloat %fused, 0xR3FC5
  %either = or i1 %first, %second
  %any = or i1 %either, %third
  %status = zext i1 %any to i32
  ret i32 %status
}
