; from 23 to 14
target triple = "mips64-unknown-linux-gnuabi64"

define void @f() {
  fence seq_cst
  ret void
}

!llvm.module.flags = !{!0, !1, !2, !3}
!0 = !{i32 1, !"thread-model", !"single"}
!1 = !{i32 1, !"exception-model", !"sjlj"}
!2 = !{i32 1, !"target-abi", !"n32"}
!3 = !{i32 1, !"float-abi", !"soft"}
