; from 14 to 18, 19
@weak = extern_weak global i32

!mine = !{!0}
!0 = !{i1 icmp eq (i32* @weak, i32* null), i64 shl (i64 ptrtoint (i32* getelementptr (i32, i32* null, i32 1) to i64), i64 1)}
