; from 23 to 22, 5
target triple = "amdgpu9.0a-amd-amdpal"
