; from 7 to 6, 8
target datalayout = "e-p:64:64-p2:32:32-p4:64:64-p5:32:32-A5"
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @copy(i32 addrspace(4)* %from, i32* %to) {
  %word = load i32, i32 addrspace(4)* %from, align 4
  store i32 %word, i32* %to, align 4
  ret void
}
