; from 3.9 to 4
define void @f(i32* %p) {
  store i32 0, i32* %p, !tbaa !0
  store i32 1, i32* %p, !tbaa !1
  store i32 2, i32* %p, !tbaa !2
  store i32 3, i32* %p, !tbaa !3
  store i32 4, i32* %p, !tbaa !4
  store i32 5, i32* %p, !tbaa !5
  store i32 6, i32* %p, !tbaa !7
  ret void, !tbaa !1
}

!0 = !{!"root"}
!1 = !{!"int", !0}
!2 = !{!"constant", !0, i64 1}
!3 = !{}
!4 = !{!"", !0}
!5 = !{!6, !6, i64 0}
!6 = !{!"shifted", !0, i64 4}
!7 = !{!8, !8, i64 0}
!8 = !{!"long", !0, i64 0}
