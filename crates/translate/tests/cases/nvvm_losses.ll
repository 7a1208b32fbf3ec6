; from 22 to 7 nvvm
@"not.spelled" = global float 0.0, section "mine"

define void @kernel(float %x) align 16 "denormal-fp-math-f32"="preserve-sign" {
  %doubled = fadd float %x, %x
  call void @keeping(float %doubled) nobuiltin
  ret void
}

define void @keeping(float %x) {
  %doubled = fadd float %x, %x
  store float %doubled, ptr @"not.spelled"
  ret void
}
