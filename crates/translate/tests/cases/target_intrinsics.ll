; from 3.8 to 3.9, 12
define <4 x i32> @most(<4 x i32> %a, <4 x i32> %b) {
  %most = call <4 x i32> @llvm.x86.sse41.pmaxsd(<4 x i32> %a, <4 x i32> %b)
  %floats = call <4 x float> @llvm.x86.sse2.cvtdq2ps(<4 x i32> %most)
  ret <4 x i32> %most
}

declare <4 x i32> @llvm.x86.sse41.pmaxsd(<4 x i32>, <4 x i32>)
declare <4 x float> @llvm.x86.sse2.cvtdq2ps(<4 x i32>)
