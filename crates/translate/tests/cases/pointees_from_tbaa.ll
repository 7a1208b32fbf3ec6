; from 23 to 14
; returns: 12
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Only the tags say that there is a struct, and what its pointers point to.
define i32 @second_weight(ptr %node) {
  %link = getelementptr inbounds nuw i8, ptr %node, i64 8
  %next = load ptr, ptr %link, align 8, !tbaa !7
  %field = getelementptr inbounds nuw i8, ptr %next, i64 16
  %weights = load ptr, ptr %field, align 8, !tbaa !8
  %second = getelementptr inbounds nuw i8, ptr %weights, i64 4
  %weight = load i32, ptr %second, align 4, !tbaa !9
  ret i32 %weight
}

@weights = global [2 x i32] [i32 11, i32 12]
@only = global { i32, ptr, ptr } { i32 0, ptr @only, ptr @weights }

define i32 @main() {
  %weight = call i32 @second_weight(ptr @only)
  ret i32 %weight
}

!0 = !{!"Simple C/C++ TBAA"}
!1 = !{!"omnipotent char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"any pointer", !1, i64 0}
!4 = !{!"p1 _ZTS4node", !3, i64 0}
!5 = !{!"p1 int", !3, i64 0}
!6 = !{!"node", !2, i64 0, !4, i64 8, !5, i64 16}
!7 = !{!6, !4, i64 8}
!8 = !{!6, !5, i64 16}
!9 = !{!2, !2, i64 0}
