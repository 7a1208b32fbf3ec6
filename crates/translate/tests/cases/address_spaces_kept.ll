; from 6 to 7, 17, 22
target datalayout = "e-p:32:32-p1:64:64-p2:64:64-i64:64"
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @number(i32 addrspace(1)* %to) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  store i32 %id, i32 addrspace(1)* %to, align 4
  ret void
}
