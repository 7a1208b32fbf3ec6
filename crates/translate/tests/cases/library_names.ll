; from 22 to 16, 16 triple=x86_64-unknown-linux-android, 16 triple=powerpc64le-unknown-linux-gnu, 16 triple=arm64-apple-macosx, 16 triple=avr, 16 triple=bpfel
target triple = "x86_64-unknown-linux-gnu"

define void @functions(fp128 %wide, <2 x float> %x, <2 x i64> %exponents) {
  %power = call fp128 @llvm.exp10(fp128 %wide)
  %tangent = call fp128 @llvm.tan(fp128 %wide)
  %scaled = call <2 x float> @llvm.ldexp(<2 x float> %x, <2 x i64> %exponents)
  %parts = call { <2 x float>, <2 x i32> } @llvm.frexp(<2 x float> %x)
  ret void
}
