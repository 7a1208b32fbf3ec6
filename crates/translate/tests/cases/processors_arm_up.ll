; from 8 to 7, 9, 22
; shows: vadd.f32
; shows: __aeabi_dadd
target triple = "thumbv7em-unknown-none-eabihf"

define float @single(float %a, float %b, double %c, double* %d) "target-features"="+vfp4,+d16,+fp-only-sp" {
  %sum = fadd float %a, %b
  %twice = fadd double %c, %c
  store double %twice, double* %d, align 8
  ret float %sum
}

define void @no_unit() "target-cpu"="cortex-m4" "target-features"="-vfp2" {
  ret void
}

define void @limited_by_processor() "target-cpu"="cortex-m4" "target-features"="+vfp4" {
  ret void
}

define void @limit_lifted() "target-cpu"="cortex-m4" "target-features"="+vfp4,-fp-only-sp" {
  ret void
}

define void @whole() "target-cpu"="cortex-a9" "target-features"="+neon,-d16,-vfp4" {
  ret void
}
