; from 23 to 22
target triple = "amdgpu-amd-amdhsa"
