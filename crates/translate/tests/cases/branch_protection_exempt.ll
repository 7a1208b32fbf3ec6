; from 20 to 22, 20 assemble, 18, 11
; llc: -mattr=+v8.5a
; never: bti c
; never: paci
target triple = "aarch64-unknown-linux-gnu"

declare void @start()

define void @boot() {
  call void @start()
  ret void
}

!llvm.module.flags = !{!0, !1, !2}
!0 = !{i32 8, !"branch-target-enforcement", i32 1}
!1 = !{i32 8, !"sign-return-address", i32 1}
!2 = !{i32 8, !"sign-return-address-with-bkey", i32 1}
