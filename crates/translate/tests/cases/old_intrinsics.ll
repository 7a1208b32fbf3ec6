; from 2.7 to 2.8, 3.1, 7, 21, 22
define i32 @old(i8* %to, i8* %from, i32 %n) {
  %slot = alloca i32
  %bytes = bitcast i32* %slot to i8*
  call void @llvm.lifetime.start(i64 4, i8* %bytes)
  call void @llvm.lifetime.start(i64 4, i8* %to)
  call void @llvm.memcpy.i32(i8* %to, i8* %from, i32 %n, i32 4)
  %zeros = call i32 @llvm.ctlz.i32(i32 %n)
  ret i32 %zeros
}

declare void @llvm.lifetime.start(i64, i8*)
declare void @llvm.memcpy.i32(i8*, i8*, i32, i32)
declare i32 @llvm.ctlz.i32(i32)
