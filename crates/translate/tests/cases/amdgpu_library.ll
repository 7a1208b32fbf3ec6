; from 22 to 16 deny-warnings
target triple = "amdgcn-amd-amdhsa"

@__oclc_ABI_version = external addrspace(4) constant i32

declare ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
