; from 3.2 to 3.2, 3.3, 14
!llvm.module.flags = !{!0, !1, !2, !3}

!0 = metadata !{i32 1, metadata !"width", i32 4}
!1 = metadata !{i32 3, metadata !"met", metadata !{metadata !"width", i32 4}}
!2 = metadata !{i32 3, metadata !"other value", metadata !{metadata !"width", i32 8}}
!3 = metadata !{i32 3, metadata !"absent", metadata !{metadata !"height", i32 4}}
