; from 14 to 7 nvvm, 18 nvvm arch=sm_100 cuda=12.9, 22 nvvm arch=sm_100 cuda=13.5
; ptx: ld.global.nc
; ptx: .inc.u32
; ptx: match.any.sync.b64
; ptx: bar.sync 0
target triple = "nvptx64-nvidia-cuda"

declare float @llvm.nvvm.ldg.global.f.f32.p0f32(float*, i32)
declare i32 @llvm.nvvm.bitcast.f2i(float)
declare i32 @llvm.nvvm.move.i32(i32)
declare i32 @llvm.nvvm.atomic.load.inc.32.p0i32(i32*, i32)
declare i32* @llvm.nvvm.ptr.global.to.gen.p0i32.p1i32(i32 addrspace(1)*)
declare i64 @llvm.nvvm.match.any.sync.i64(i32, i64)
declare void @llvm.nvvm.barrier0()

define ptx_kernel void @kernel(float* %in, i32 addrspace(1)* %count, i64* %out, i64 %key) {
  %x = call float @llvm.nvvm.ldg.global.f.f32.p0f32(float* %in, i32 4)
  %bits = call i32 @llvm.nvvm.bitcast.f2i(float %x)
  %limit = call i32 @llvm.nvvm.move.i32(i32 %bits)
  %generic = call i32* @llvm.nvvm.ptr.global.to.gen.p0i32.p1i32(i32 addrspace(1)* %count)
  %old = call i32 @llvm.nvvm.atomic.load.inc.32.p0i32(i32* %generic, i32 %limit)
  call void @llvm.nvvm.barrier0()
  %peers = call i64 @llvm.nvvm.match.any.sync.i64(i32 %old, i64 %key)
  store i64 %peers, i64* %out
  ret void
}
