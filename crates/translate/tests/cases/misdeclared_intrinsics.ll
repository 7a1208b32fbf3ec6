; from 14 to 22, 23
declare i32 @llvm.aarch64.dsb(i32)
declare i32 @llvm.x86.sse41.ptestz(<4 x float>)
declare void @llvm.aarch64.dmb(i32)
