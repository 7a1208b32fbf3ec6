; from 22 to 19, 18, 16, 14, 4, 3.3
define i32 @attached(ptr %p, i1 %c) {
  %maybe = load i32, ptr %p, align 4, !range !0, !tbaa !1
  br i1 %c, label %done, label %done, !prof !4
done:
  ret i32 %maybe
}

!llvm.module.flags = !{!5}
!llvm.linker.options = !{!6}
!0 = !{i32 0, i32 4}
!1 = !{!2, !2, i64 0}
!2 = !{!"int", !3, i64 0}
!3 = !{!"root"}
!4 = !{!"branch_weights", !"expected", i32 9, i32 1}
!5 = !{i32 8, !"PIC Level", i32 2}
!6 = !{!"-lm"}
