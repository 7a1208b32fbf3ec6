; from 22 to 7, 3.8
define void @all(i1 %c) {
  call i1 @llvm.nvvm.barrier.cta.red.and.aligned.all(i32 1, i1 %c)
  call i32 @llvm.amdgcn.ballot.i32(i1 %c)
  ret void
}

declare i1 @llvm.nvvm.barrier.cta.red.and.aligned.all(i32, i1)
declare i32 @llvm.amdgcn.ballot.i32(i1)
