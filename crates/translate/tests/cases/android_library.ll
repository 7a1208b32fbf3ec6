; from 22 to 3.2 android
declare float @llvm.tan.f32(float)

define float @slope(float %angle) {
  %slope = call float @llvm.tan.f32(float %angle)
  ret float %slope
}
