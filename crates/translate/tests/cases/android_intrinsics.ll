; from 22 to 2.7, 2.7 android
define float @copy(ptr %to, ptr %from, float %x) {
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %to, ptr align 4 %from, i32 8, i1 false)
  %whole = call float @llvm.trunc.f32(float %x)
  ret float %whole
}

define float @root(float %x) {
  %root = call float @llvm.sqrt.f32(float %x)
  ret float %root
}
