; from 2.9 to 2.8, 3.0, 3.5, 13
; returns: 16
declare i32 @llvm.atomic.load.umax.i32.p0i32(i32*, i32)
declare i32 @llvm.atomic.cmp.swap.i32.p0i32(i32*, i32, i32)
declare i32 @llvm.atomic.swap.i32.p0i32(i32*, i32)
declare i32 @llvm.atomic.las.i32(i32*, i32)
declare i32 @llvm.atomic.lss.i32(i32*, i32)
declare void @llvm.memory.barrier(i1, i1, i1, i1, i1)

@cell = global i32 0

define i32 @main() {
  %zero = call i32 @llvm.atomic.load.umax.i32.p0i32(i32* @cell, i32 5)
  call void @llvm.memory.barrier(i1 true, i1 true, i1 true, i1 true, i1 false)
  %five = call i32 @llvm.atomic.cmp.swap.i32.p0i32(i32* @cell, i32 5, i32 20)
  %twenty = call i32 @llvm.atomic.lss.i32(i32* @cell, i32 9)
  %eleven = call i32 @llvm.atomic.las.i32(i32* @cell, i32 %five)
  %sixteen = call i32 @llvm.atomic.swap.i32.p0i32(i32* @cell, i32 %zero)
  ret i32 %sixteen
}
