; from 17 to 18, 16, 10, 9
; llc: -mcpu=gfx803
; shows: FloatMode: 240
; shows: FloatMode: 0
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @keeps() {
  ret void
}

define amdgpu_kernel void @flushes() "amdgpu-flat-work-group-size"="1,64" "denormal-fp-math"="preserve-sign" "target-features"="+dpp" {
  ret void
}

define void @helper() "denormal-fp-math"="dynamic,dynamic" {
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"amdgpu_code_object_version", i32 500}
