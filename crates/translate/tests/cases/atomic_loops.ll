; from 22 to 8
; edges: i32 as i128
target triple = "x86_64-unknown-linux-gnu"
define i32 @try.uinc_wrap(i32 %a, i32 %b) {
  %p = alloca i32, align 16
  store i32 %a, ptr %p
  atomicrmw uinc_wrap ptr %p, i32 %b seq_cst
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @try.udec_wrap(i32 %a, i32 %b) {
  %p = alloca i32, align 16
  store i32 %a, ptr %p
  atomicrmw udec_wrap ptr %p, i32 %b seq_cst
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @try.usub_cond(i32 %a, i32 %b) {
  %p = alloca i32, align 16
  store i32 %a, ptr %p
  atomicrmw usub_cond ptr %p, i32 %b seq_cst
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @try.usub_sat(i32 %a, i32 %b) {
  %p = alloca i32, align 16
  store i32 %a, ptr %p
  atomicrmw usub_sat ptr %p, i32 %b seq_cst
  %r = load i32, ptr %p
  ret i32 %r
}

define float @try.fadd(float %a, float %b) {
  %p = alloca float, align 16
  store float %a, ptr %p
  atomicrmw fadd ptr %p, float %b seq_cst
  %r = load float, ptr %p
  ret float %r
}

define float @try.fsub(float %a, float %b) {
  %p = alloca float, align 16
  store float %a, ptr %p
  atomicrmw fsub ptr %p, float %b seq_cst
  %r = load float, ptr %p
  ret float %r
}

define float @try.fmaximum(float %a, float %b) {
  %p = alloca float, align 16
  store float %a, ptr %p
  atomicrmw fmaximum ptr %p, float %b seq_cst
  %r = load float, ptr %p
  ret float %r
}

define float @try.fminimum(float %a, float %b) {
  %p = alloca float, align 16
  store float %a, ptr %p
  atomicrmw fminimum ptr %p, float %b seq_cst
  %r = load float, ptr %p
  ret float %r
}

define float @try.fmax(float %a, float %b) {
  %p = alloca float, align 16
  store float %a, ptr %p
  atomicrmw fmax ptr %p, float %b seq_cst
  %v = load float, ptr %p
  %r = fadd float %v, 0.0
  ret float %r
}

define float @try.fmin(float %a, float %b) {
  %p = alloca float, align 16
  store float %a, ptr %p
  atomicrmw fmin ptr %p, float %b seq_cst
  %v = load float, ptr %p
  %r = fadd float %v, 0.0
  ret float %r
}
