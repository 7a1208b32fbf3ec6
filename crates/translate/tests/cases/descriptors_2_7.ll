; from 2.7 to 22, 3.7, 3.2
; Each file is a unit, a subprogram has only the type of its result, and only its name leads to its function.
; llc: -O0
; shows: .file 2 "/include" "twice.h"
; shows: .loc 2 3 5
; shows: .loc 1 8 3
; shows: "second"
target triple = "x86_64-unknown-linux-gnu"

@counts = global [3 x i32] zeroinitializer

define i32 @sum(i32 %a, i32 %b) {
  call void @llvm.dbg.value(metadata !{i32 %a}, i64 0, metadata !5)
  call void @llvm.dbg.value(metadata !{i32 %b}, i64 0, metadata !6)
  %twice = shl i32 %a, 1, !dbg !10
  %sum = add i32 %twice, %b, !dbg !9
  ret i32 %sum, !dbg !9
}

declare void @llvm.dbg.value(metadata, i64, metadata)

!llvm.dbg.gv = !{!11}
!0 = metadata !{i32 458769, i32 0, i32 12, metadata !"sum.c", metadata !"/src", metadata !"cc", i1 true, i1 true, metadata !"", i32 0}
!1 = metadata !{i32 458769, i32 0, i32 12, metadata !"twice.h", metadata !"/include", metadata !"cc", i1 false, i1 true, metadata !"", i32 0}
!2 = metadata !{i32 458788, metadata !0, metadata !"int", metadata !0, i32 0, i64 32, i64 32, i64 0, i32 0, i32 5}
!3 = metadata !{i32 458798, i32 0, metadata !0, metadata !"sum", metadata !"sum", metadata !"sum", metadata !0, i32 7, metadata !2, i1 false, i1 true, i32 0, i32 0, null, i1 false}
!4 = metadata !{i32 458798, i32 0, metadata !1, metadata !"twice", metadata !"twice", metadata !"", metadata !1, i32 2, metadata !2, i1 true, i1 true, i32 0, i32 0, null, i1 true}
!5 = metadata !{i32 459009, metadata !3, metadata !"first", metadata !0, i32 7, metadata !2}
!6 = metadata !{i32 459009, metadata !3, metadata !"second", metadata !0, i32 7, metadata !2}
!7 = metadata !{i32 458763, metadata !3, i32 7, i32 20}
!8 = metadata !{i32 458763, metadata !4, i32 2, i32 25}
!9 = metadata !{i32 8, i32 3, metadata !7, null}
!10 = metadata !{i32 3, i32 5, metadata !8, metadata !9}
!11 = metadata !{i32 458804, i32 0, metadata !0, metadata !"counts", metadata !"counts", metadata !"", metadata !0, i32 5, metadata !12, i1 false, i1 true, [3 x i32]* @counts}
!12 = metadata !{i32 458753, metadata !0, metadata !"", metadata !0, i32 0, i64 96, i64 32, i64 0, i32 0, metadata !2, metadata !13, i32 0, null}
!13 = metadata !{metadata !14}
!14 = metadata !{i32 458785, i64 0, i64 2}
