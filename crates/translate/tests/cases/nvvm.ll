; from 22 to 7 nvvm, 20, 22 nvvm arch=sm_100 cuda=13.5
; ptx: .maxntid 64, 2
; ptx: st.release.cta.shared
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@tile.0 = internal addrspace(3) global i32 undef, align 4

define ptx_kernel void @kernel(ptr %p, ptr %q, float %x) uwtable "nvvm.maxntid"="64,2" {
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %whole = call float @llvm.trunc.f32(float %x)
  %old = atomicrmw fadd ptr %p, float %whole monotonic, align 4
  %pair = cmpxchg ptr %q, i8 0, i8 1 monotonic monotonic, align 1
  store atomic i32 1, ptr addrspace(3) @tile.0 syncscope("block") release, align 4
  ret void
}
