; from 22 to 22, 21, 18, 12, 11
; llc: -mattr=+v8.5a
; shows: bti c
; shows: paciasp
target triple = "aarch64-unknown-linux-gnu"

define void @leaf() {
  ret void
}

define void @caller() {
  call void @leaf()
  ret void
}

!llvm.module.flags = !{!0, !1, !2}
!0 = !{i32 8, !"branch-target-enforcement", i32 1}
!1 = !{i32 8, !"sign-return-address", i32 1}
!2 = !{i32 8, !"sign-return-address-all", i32 0}
