; from 9 to 15, 16, 22
define void @f(i8* %p, i32 %cache) {
  call void @llvm.prefetch(i8* %p, i32 0, i32 3, i32 %cache)
  call void @llvm.prefetch(i8* %p, i32 0, i32 3, i32 2)
  call void @llvm.prefetch(i8* %p, i32 0, i32 3, i32 1)
  ret void
}

declare void @llvm.prefetch(i8*, i32, i32, i32)
