; from 3.1 to 3.2, 3.3
!llvm.module.flags = !{!0, !1}
!0 = metadata !{i32 1, metadata !"kept", i32 4}
!1 = metadata !{i32 1}
