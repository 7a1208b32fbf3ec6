; from 16 to 23, 12, 11, 6, 5, 4
@text = constant i8 0

define void @arguments(ptr %p, <2 x i8> %x, <2 x i1> %mask, float %y) {
  %unknown_at_null = call i32 @llvm.objectsize.i32.p0(ptr %p, i1 0, i1 1, i1 1)
  %zero_at_null = call i32 @llvm.objectsize.i32.p0(ptr %p, i1 0, i1 0, i1 1)
  call void @llvm.var.annotation.p0.p0(ptr %p, ptr null, ptr null, i32 0, ptr @text)
  %magnitude = call <2 x i8> @llvm.vp.abs.v2i8(<2 x i8> %x, <2 x i1> %mask, i32 2, i1 0)
  %stripped = call ptr @llvm.strip.invariant.group.p0(ptr %p)
  %root = call float @llvm.sqrt.f32(float %y)
  ret void
}

declare i32 @llvm.objectsize.i32.p0(ptr, i1, i1, i1)
declare void @llvm.var.annotation.p0.p0(ptr, ptr, ptr, i32, ptr)
declare <2 x i8> @llvm.vp.abs.v2i8(<2 x i8>, <2 x i1>, i32, i1)
declare ptr @llvm.strip.invariant.group.p0(ptr)
declare float @llvm.sqrt.f32(float)
