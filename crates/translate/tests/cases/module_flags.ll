; from 22 to 22, 21, 18, 16, 15, 14, 9, 4, 3.2
!llvm.module.flags = !{!0, !1, !2, !3, !4, !5, !6, !7, !8}
!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 7, !"PIE Level", i32 2}
!2 = !{i32 8, !"SmallDataLimit", i32 8}
!3 = !{i32 8, !"sign-return-address", i32 0}
!4 = !{i32 8, !"cf-protection-branch", i32 0}
!5 = !{i32 7, !"frame-pointer", i32 4}
!6 = !{i32 8, !"least", i32 1}
!7 = !{i32 6, !"all", !{}}
!8 = !{i32 3, !"needs", !{!"least", i32 1}}
