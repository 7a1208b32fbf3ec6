; from 22 to 19, 17
; llc: -O0
; shows: fenced:
target triple = "x86_64-unknown-linux-gnu"

define bfloat @fenced(bfloat %number) {
  %fenced = call bfloat @llvm.arithmetic.fence.bf16(bfloat %number)
  ret bfloat %fenced
}
