; from 14 to 11, 10
target triple = "aarch64-unknown-linux-gnu"

define void @narrow(bfloat* %p, float %x) "target-features"="+bf16" {
  %narrow = call bfloat @llvm.aarch64.neon.bfcvt(float %x)
  store bfloat %narrow, bfloat* %p
  ret void
}

declare bfloat @llvm.aarch64.neon.bfcvt(float)
