; from 23 to 22, 14, 14 triple=armv7-linux-android
; shows: vadd.f32 s0, s0, s0
; llc: -mattr=+vfp3
target triple = "armv7-none-eabi"

define float @twice(float %x) {
  %sum = fadd float %x, %x
  ret float %sum
}

!llvm.module.flags = !{!0, !1}
!0 = !{i32 1, !"float-abi", !"hard"}
!1 = !{i32 1, !"target-abi", !"aapcs"}
