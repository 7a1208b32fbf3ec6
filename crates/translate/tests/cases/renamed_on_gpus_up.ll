; from 7 to 22
target triple = "nvptx64-nvidia-cuda"

define void @all(float* %p, float %x) {
  call i32 @llvm.nvvm.clz.ll(i64 5)
  call i32 @llvm.nvvm.bitcast.f2i(float %x)
  call float @llvm.nvvm.atomic.load.add.f32.p0f32(float* %p, float %x)
  call void @llvm.nvvm.barrier0()
  call void @llvm.nvvm.bar.sync(i32 1)
  call void @llvm.nvvm.barrier(i32 1, i32 32)
  call float @llvm.nvvm.fabs.f(float %x)
  ret void
}

declare i32 @llvm.nvvm.clz.ll(i64)
declare i32 @llvm.nvvm.bitcast.f2i(float)
declare float @llvm.nvvm.atomic.load.add.f32.p0f32(float*, float)
declare void @llvm.nvvm.barrier0()
declare void @llvm.nvvm.bar.sync(i32)
declare void @llvm.nvvm.barrier(i32, i32)
declare float @llvm.nvvm.fabs.f(float)
