; from 22 to 7 nvvm arch=sm_80, 7 nvvm arch=sm_90 cuda=11.8, 22 nvvm arch=sm_100 cuda=13.5
; ptx: fma.rn.bf16
; ptx: add.rn.f16x2
; ptx: mul.rn.f64
target triple = "nvptx64-nvidia-cuda"

define void @_Z5clearPDF16_(ptr %halves) {
  store i16 0, ptr %halves
  ret void
}

define ptx_kernel void @kernel(ptr %out, <2 x half> %pair, half %h, bfloat %b, double %d) {
  %sum = fadd <2 x half> %pair, %pair
  %quotient = fdiv half 1.0, %h
  %fused = call bfloat @llvm.fma(bfloat %b, bfloat %b, bfloat %b)
  %square = fmul contract bfloat %fused, %fused
  %product = fmul double %d, %d
  %unfused = fadd double %product, 1.0
  %single = fptrunc double %unfused to float
  %quad = load fp128, ptr %out
  store volatile <2 x half> %sum, ptr %out
  store volatile half %quotient, ptr %out
  store volatile bfloat %square, ptr %out
  store volatile float %single, ptr %out
  store volatile fp128 %quad, ptr %out
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 4, !"nvvm-reflect-ftz", i32 1}
