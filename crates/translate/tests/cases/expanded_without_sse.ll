; from 22 to 17
; never: fmaximum
target triple = "i686-unknown-linux-gnu"

define float @greater(float %x, float %y) {
  %greater = call float @llvm.maximum.f32(float %x, float %y)
  ret float %greater
}
