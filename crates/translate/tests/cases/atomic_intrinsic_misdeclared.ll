; from 2.9 to 3.0
declare i32 @llvm.atomic.las.i32(i32*)

define i32 @step(i32* %p) {
  %old = call i32 @llvm.atomic.las.i32(i32* %p)
  ret i32 %old
}
