; from 15 to 15 assemble, 15
!llvm.module.flags = !{!0, !1, !2}
!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 8, !"SmallDataLimit", i32 8}
!2 = !{i32 1, !"Objective-C Image Info Section", !"a, b"}
