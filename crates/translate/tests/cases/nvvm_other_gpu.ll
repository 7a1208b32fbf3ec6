; from 22 to 7 nvvm, 7 nvvm arch=sm_80, 7 nvvm arch=sm_90 cuda=11.8, 7 nvvm arch=sm_90 cuda=12.9
; ptx: elect.sync
define ptx_kernel void @kernel(ptr %out) {
  %elected = call { i32, i1 } @llvm.nvvm.elect.sync(i32 -1)
  store { i32, i1 } %elected, ptr %out
  ret void
}
