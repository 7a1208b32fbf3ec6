; from 14 to 12, 6, 5
declare void @g()

define i32 @f(i32* %p, i1 %c) {
  %a = load i32, i32* %p, !tbaa !0, !noalias !3
  call void @g(), !prof !6
  call void @g(), !prof !7
  %b = select i1 %c, i32 0, i32 1, !prof !6
  %d = select i1 %c, i32 0, i32 1, !prof !7
  switch i32 %a, label %done [], !prof !7
done:
  ret i32 %a, !prof !8
}

!0 = !{!1, !1, i64 0, i64 4}
!1 = !{!2, i64 4, !"int"}
!2 = !{!"root"}
!3 = !{!4}
!4 = distinct !{!4, !5}
!5 = distinct !{!5}
!6 = !{!"branch_weights", i32 1}
!7 = !{!"branch_weights", i32 1, i32 2}
!8 = !{!"branch_weights"}
