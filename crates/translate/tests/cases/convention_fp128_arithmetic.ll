; from 13 to 14, 12
target triple = "powerpc64le-unknown-linux-gnu"

declare fp128 @llvm.sqrt.f128(fp128)

define i128 @compute(i128 %bits, double %x) {
  %number = bitcast i128 %bits to fp128
  %wide = fpext double %x to fp128
  %sum = fadd fp128 %number, %wide
  %root = call fp128 @llvm.sqrt.f128(fp128 %sum)
  %result = bitcast fp128 %root to i128
  %unrelated = add i128 %result, 1
  ret i128 %unrelated
}
