; from 22 to 7 nvvm, 22 nvvm arch=sm_120 cuda=13.5
; ptx: add.ftz.f32
define ptx_kernel void @kernel(ptr %out, float %x) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %sum = fadd float %x, 1.0
  store float %sum, ptr %out
  ret void
}
