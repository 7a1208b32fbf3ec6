; from 6 to 7
target datalayout = "e-p:64:64-p2:64:64-A5"
target triple = "amdgcn-amd-amdhsa-amdgiz"

declare void @use(i8*, i8 addrspace(2)*)

define void @pass(i8* %flat, i8 addrspace(2)* %constant) {
  call void @use(i8* %flat, i8 addrspace(2)* %constant)
  ret void
}
