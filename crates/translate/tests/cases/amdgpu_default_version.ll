; from 17 to 17 assemble, 14, 13, 18, 22
; llc: -mcpu=gfx900
; shows: amdhsa.version: - 1 - 1
; shows: .kernarg_segment_size: 64
target triple = "amdgcn-amd-amdhsa"

declare ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  store ptr addrspace(4) %hidden, ptr addrspace(1) %out
  ret void
}
