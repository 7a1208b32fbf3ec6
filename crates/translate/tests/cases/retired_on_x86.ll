; from 3.8 to 22
target triple = "x86_64-unknown-linux-gnu"

define void @all(<16 x i8> %b, i8* %p) {
  call <2 x i64> @llvm.x86.sse41.pmovsxbq(<16 x i8> %b)
  call <8 x i16> @llvm.x86.sse41.pmovzxbw(<16 x i8> %b)
  call void @llvm.x86.sse2.storeu.dq(i8* %p, <16 x i8> %b)
  call <16 x i8> @llvm.x86.ssse3.pabs.b.128(<16 x i8> %b)
  call <16 x i8> @llvm.x86.sse2.padds.b(<16 x i8> %b, <16 x i8> %b)
  call <4 x i32> @llvm.arm.neon.vclz.v4i32(<4 x i32> zeroinitializer)
  call <4 x float> @llvm.x86.sse41.insertps(<4 x float> undef, <4 x float> undef, i32 200)
  ret void
}

declare <2 x i64> @llvm.x86.sse41.pmovsxbq(<16 x i8>)
declare <8 x i16> @llvm.x86.sse41.pmovzxbw(<16 x i8>)
declare void @llvm.x86.sse2.storeu.dq(i8*, <16 x i8>)
declare <16 x i8> @llvm.x86.ssse3.pabs.b.128(<16 x i8>)
declare <16 x i8> @llvm.x86.sse2.padds.b(<16 x i8>, <16 x i8>)
declare <4 x i32> @llvm.arm.neon.vclz.v4i32(<4 x i32>)
declare <4 x float> @llvm.x86.sse41.insertps(<4 x float>, <4 x float>, i32)
