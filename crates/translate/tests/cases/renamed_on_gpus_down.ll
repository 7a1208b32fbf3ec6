; from 22 to 7
define void @all(i1 %c) {
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 1)
  call i1 @llvm.nvvm.barrier.cta.red.and.aligned.all(i32 0, i1 %c)
  call i32 @llvm.nvvm.barrier.cta.red.popc.aligned.all(i32 0, i1 %c)
  call float @llvm.nvvm.fabs.f32(float 1.0)
  call double @llvm.nvvm.fabs.f64(double 1.0)
  call i32 @llvm.amdgcn.ballot.i32(i1 %c)
  ret void
}

declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)
declare i1 @llvm.nvvm.barrier.cta.red.and.aligned.all(i32, i1)
declare i32 @llvm.nvvm.barrier.cta.red.popc.aligned.all(i32, i1)
declare float @llvm.nvvm.fabs.f32(float)
declare double @llvm.nvvm.fabs.f64(double)
declare i32 @llvm.amdgcn.ballot.i32(i1)
