; from 23 to 22, 11, 10
; shows: mul.rn.ftz.f32
; shows: add.rn.f32
target triple = "nvptx64-nvidia-cuda"

define float @flushes(float %a) denormal_fpenv(float: preservesign) {
  %b = fmul float %a, %a
  ret float %b
}

define float @keeps(float %a, float %b) denormal_fpenv(preservesign, float: ieee) {
  %c = fadd float %a, %b
  ret float %c
}
