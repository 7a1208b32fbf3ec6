; from 2.8 to 22, 3.9
; What old releases let pass, and today's verifier does not: one subprogram for two functions, a location that has lost
; its site or whose scope is a file, a call without one, two first arguments, wrong kinds, and scopes in a circle.
; llc: -O0
; shows: .loc 1 20 1
; shows: .loc 1 30 1
target triple = "x86_64-unknown-linux-gnu"

define void @one(i32* %p) {
  call void @llvm.dbg.declare(metadata !{i32* %p}, metadata !4), !dbg !10
  call void @llvm.dbg.declare(metadata !{i32* %p}, metadata !5), !dbg !10
  call void @llvm.dbg.declare(metadata !{i32* %p}, metadata !7), !dbg !10
  call void @llvm.dbg.declare(metadata !{i32* %p}, metadata !1), !dbg !10
  call void @clone(i32* %p)
  store i32 1, i32* %p, !dbg !11
  ret void, !dbg !12
}

define void @clone(i32* %p) {
  store i32 1, i32* %p, !dbg !10
  ret void, !dbg !13
}

declare void @llvm.dbg.declare(metadata, metadata)

!llvm.dbg.sp = !{!2, !4}
!0 = metadata !{i32 524305, i32 0, i32 0, metadata !"one.c", metadata !"/src", metadata !"cc", i1 true, i1 false, metadata !"", i32 0}
!1 = metadata !{i32 524329, metadata !"one.c", metadata !"/src", metadata !0}
!2 = metadata !{i32 524334, i32 0, metadata !1, metadata !"one", metadata !"one", metadata !"", metadata !1, i32 1, null, i1 false, i1 false, i32 9, i32 0, metadata !2, i1 false, i1 false, void (i32*)* @one}
!3 = metadata !{i32 524307, metadata !3, metadata !"own", null, i32 2, i64 32, i64 32, i64 0, i32 0, null, metadata !{metadata !4, null}, i32 0, null}
!4 = metadata !{i32 524545, metadata !2, metadata !"a", metadata !1, i32 16777217, metadata !3}
!5 = metadata !{i32 524545, metadata !2, metadata !"b", metadata !1, i32 16777217, metadata !2}
!6 = metadata !{i32 524299, metadata !6, i32 1, i32 1, metadata !1, i32 0}
!7 = metadata !{i32 524544, metadata !6, metadata !"lost", metadata !1, i32 1, metadata !3}
!10 = metadata !{i32 10, i32 1, metadata !2, null}
!11 = metadata !{i32 20, i32 1, metadata !1, null}
!12 = metadata !{i32 30, i32 1, metadata !6, null}
!13 = metadata !{i32 11, i32 1, metadata !2, metadata !13}
