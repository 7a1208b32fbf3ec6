; from 18 to 18, 18 assemble, 19, 22
target triple = "x86_64-unknown-linux-gnu"

define void @unknown(ptr %p) {
  %lanes = load x86_mmx, ptr %p
  %sum = call x86_mmx @llvm.x86.3dnow.pfadd(x86_mmx %lanes, x86_mmx %lanes)
  call void @llvm.of.some.vendor()
  ret void
}

declare x86_mmx @llvm.x86.3dnow.pfadd(x86_mmx, x86_mmx)
declare void @llvm.of.some.vendor()
declare i32 @llvm.smax.i32(i32)
