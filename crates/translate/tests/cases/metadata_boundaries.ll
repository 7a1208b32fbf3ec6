; from 22 to 22, 21, 19, 16, 10, 9, 6, 4, 3.8, 3.5
declare i32 @g()

define void @f(ptr %p, i64 %n) personality ptr @g !prof !0 {
  %a = load <2 x i32>, ptr %p, !range !2, !noundef !3
  %b = call i32 @g(), !range !2, !noundef !3, !annotation !4, !callsite !5
  %c = inttoptr i64 %n to ptr, !dereferenceable !5
  invoke i32 @g() to label %done unwind label %pad, !prof !6
done:
  ret void, !own !7
pad:
  %caught = landingpad i32 cleanup
  br i1 true, label %done, label %done, !prof !8
}

define void @synthetic() !prof !1 {
  ret void
}

@tied = global i32 0, !associated !9

!0 = !{!"function_entry_count", i64 1, i64 2}
!1 = !{!"synthetic_function_entry_count", i64 1}
!2 = !{i32 0, i32 5}
!3 = !{}
!4 = !{!{!"a"}}
!5 = !{i64 4}
!6 = !{!"branch_weights", i32 1, i32 2}
!7 = distinct !{}
!8 = !{!"unknown", !"pass"}
!9 = !{ptr @f}
