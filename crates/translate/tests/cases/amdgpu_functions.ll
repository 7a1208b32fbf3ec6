; from 22 to 14, 16, 17
; llc: -mcpu=gfx90a
; shows: v_log_f32
; shows: v_readlane_b32
; shows: v_fma_f64
; never: rel32
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, float %x, i32 %lane) {
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %place = getelementptr double, ptr addrspace(1) %out, i32 %thread
  %own = load double, ptr addrspace(1) %place
  %other = call double @llvm.amdgcn.readlane(double %own, i32 %lane)
  %root = call double @llvm.sqrt(double %other)
  %logarithm = call afn float @llvm.amdgcn.log(float %x)
  %power = call float @llvm.exp10(float %logarithm)
  %old = atomicrmw uinc_wrap ptr addrspace(1) %out, i32 9 syncscope("agent") monotonic
  store volatile double %root, ptr addrspace(1) %out
  store volatile float %power, ptr addrspace(1) %out
  ret void
}
