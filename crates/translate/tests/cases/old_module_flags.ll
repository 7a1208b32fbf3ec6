; from 19 to 19, 19 assemble, 18, 9
!llvm.module.flags = !{!0, !1, !2, !3, !4, !5}
!0 = !{i32 1, !"PIC Level", i32 2}
!1 = !{i32 2, !"PIE Level", i32 2}
!2 = !{i32 1, !"SmallDataLimit", i32 8}
!3 = !{i32 4, !"cf-protection-branch", i32 1}
!4 = !{i32 7, !"frame-pointer", i32 3}
!5 = !{i32 7, !"Dwarf Version", i32 4}
