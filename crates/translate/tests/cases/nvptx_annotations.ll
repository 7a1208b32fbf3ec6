; from 22 to 22, 21, 20, 19, 17, 7 nvvm, 20 triple=x86_64
; llc: -mcpu=sm_90 -mattr=+ptx78
; shows: .maxntid 64, 2
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(i32 %n, ptr byval(i32) "nvvm.grid_constant" %p) "nvvm.cluster_dim"="2,1,1" "nvvm.maxntid"="64,2" {
  ret void
}

define ptx_kernel void @ranked() "nvvm.maxclusterrank"="4" {
  ret void
}
