; from 14 to 22, 19, 18, 11, 13 triple=thumbv8.1m.main-none-eabi, 19 triple=x86_64
target triple = "aarch64-unknown-linux-gnu"

define void @plain() {
  ret void
}

define void @own() "branch-target-enforcement"="false" "sign-return-address"="non-leaf" "sign-return-address-key"="a_key" {
  ret void
}

!llvm.module.flags = !{!0, !1, !2, !3}
!0 = !{i32 1, !"branch-target-enforcement", i32 1}
!1 = !{i32 1, !"sign-return-address", i32 1}
!2 = !{i32 1, !"sign-return-address-all", i32 1}
!3 = !{i32 1, !"sign-return-address-with-bkey", i32 1}
