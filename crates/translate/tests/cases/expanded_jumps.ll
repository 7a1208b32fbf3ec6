; from 8 to 8 llvm.*
define void @all(i8* %p, <2 x float> %f) {
  call i32 @llvm.setjmp(i8* %p)
  call i32 @llvm.sigsetjmp(i8* %p, i32 0)
  call void @llvm.longjmp(i8* %p, i32 1)
  call void @llvm.siglongjmp(i8* %p, i32 1)
  call float @llvm.experimental.vector.reduce.fadd.f32.f32.v2f32(float 1.0, <2 x float> %f)
  call fast float @llvm.experimental.vector.reduce.fmul.f32.f32.v2f32(float 2.0, <2 x float> %f)
  ret void
}

declare i32 @llvm.setjmp(i8*)
declare i32 @llvm.sigsetjmp(i8*, i32)
declare void @llvm.longjmp(i8*, i32)
declare void @llvm.siglongjmp(i8*, i32)
declare float @llvm.experimental.vector.reduce.fadd.f32.f32.v2f32(float, <2 x float>)
declare float @llvm.experimental.vector.reduce.fmul.f32.f32.v2f32(float, <2 x float>)
