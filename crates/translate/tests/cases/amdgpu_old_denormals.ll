; from 10 to 10, 11
; llc: -mcpu=gfx803
; shows: FloatMode: 192
; shows: FloatMode: 48
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @plain() {
  ret void
}

define amdgpu_kernel void @other() "target-features"="+fp32-denormals,+dpp,-fp64-fp16-denormals" {
  ret void
}
