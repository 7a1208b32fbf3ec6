; from 23 to 22, 17
; shows: .gnu_attribute 4, 13
target triple = "powerpc64le-unknown-linux-gnu"

!llvm.module.flags = !{!0, !1}
!0 = !{i32 1, !"long-double-type", !"fp128"}
!1 = !{i32 1, !"target-abi", !"elfv2"}
