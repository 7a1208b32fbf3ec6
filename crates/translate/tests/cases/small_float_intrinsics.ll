; from 14 to 11, 10
target triple = "aarch64-unknown-linux-gnu"

define void @multiply(<8 x bfloat>* %p, <4 x float>* %sum) "target-features"="+bf16,+neon" {
  %x = load <8 x bfloat>, <8 x bfloat>* %p
  %product = call <4 x float> @llvm.aarch64.neon.bfmmla(<4 x float> zeroinitializer, <8 x bfloat> %x, <8 x bfloat> %x)
  store <4 x float> %product, <4 x float>* %sum
  ret void
}

declare <4 x float> @llvm.aarch64.neon.bfmmla(<4 x float>, <8 x bfloat>, <8 x bfloat>)
