; from 10 to 9, 11, 23
; shows: mul.rn.ftz.f32
; shows: add.rn.f32
target triple = "nvptx64-nvidia-cuda"

define float @flushes(float %a) "nvptx-f32ftz"="true" {
  %b = fmul float %a, %a
  ret float %b
}

define float @keeps(float %a, float %b) "denormal-fp-math"="preserve-sign" "nvptx-f32ftz"="false" {
  %c = fadd float %a, %b
  ret float %c
}
