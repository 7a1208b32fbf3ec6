; from 22 to 22, 21, 18, 7
target triple = "aarch64-unknown-linux-gnu"

define void @plain() {
  ret void
}

define void @guarded() "branch-target-enforcement" {
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 8, !"branch-target-enforcement", i32 2}
