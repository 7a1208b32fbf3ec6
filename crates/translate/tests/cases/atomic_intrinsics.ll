; from 2.9 to 2.8, 3.0, 3.5, 13
declare i32 @llvm.atomic.load.umax.i32.p0i32(i32*, i32)
declare i32 @llvm.atomic.cmp.swap.i32.p0i32(i32*, i32, i32)
declare void @llvm.memory.barrier(i1, i1, i1, i1, i1)

define i32 @update(i32* %p) {
  %old = call i32 @llvm.atomic.load.umax.i32.p0i32(i32* %p, i32 1)
  call void @llvm.memory.barrier(i1 true, i1 true, i1 true, i1 true, i1 false)
  %seen = call i32 @llvm.atomic.cmp.swap.i32.p0i32(i32* %p, i32 %old, i32 2)
  ret i32 %seen
}
