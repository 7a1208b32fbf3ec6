; from 3.2 to 22, 3.5, 2.9
; Lists are held in tuples, a variable says where it was inlined and how to reach it, and a bit field has no flag.
; llc: -O0
; shows: .loc 2 40 1
; shows: DW_AT_bit_size
; shows: DW_AT_GNU_vector
; shows: DW_TAG_unspecified_parameters
target triple = "x86_64-unknown-linux-gnu"

define i32 @first(i8* %block, ...) {
  %slot = alloca i8*
  store i8* %block, i8** %slot
  call void @llvm.dbg.declare(metadata !{i8** %slot}, metadata !20), !dbg !30
  call void @llvm.dbg.value(metadata !{i32 1}, i64 0, metadata !22), !dbg !30
  call void @llvm.dbg.value(metadata !{i32 2}, i64 0, metadata !23)
  store volatile i8* null, i8** %slot, !dbg !32
  store volatile i8* null, i8** %slot, !dbg !33
  ret i32 0, !dbg !34
}

declare void @llvm.dbg.declare(metadata, metadata)
declare void @llvm.dbg.value(metadata, i64, metadata)

!llvm.dbg.cu = !{!0}
!0 = metadata !{i32 786449, i32 0, i32 12, metadata !"first.c", metadata !"/src", metadata !"cc", i1 true, i1 true, metadata !"", i32 0, metadata !1, metadata !1, metadata !{metadata !{metadata !4, metadata !5}}, metadata !1}
!1 = metadata !{metadata !{i32 0}}
!2 = metadata !{i32 786473, metadata !"first.c", metadata !"/src", null}
!3 = metadata !{i32 786468, null, metadata !"int", null, i32 0, i64 32, i64 32, i64 0, i32 0, i32 5}
!4 = metadata !{i32 786478, i32 0, metadata !2, metadata !"first", metadata !"first", metadata !"", metadata !2, i32 10, metadata !6, i1 false, i1 true, i32 0, i32 0, null, i32 256, i1 true, i32 (i8*, ...)* @first, null, null, metadata !1, i32 11}
!5 = metadata !{i32 786478, i32 0, metadata !2, metadata !"inner", metadata !"inner", metadata !"", metadata !2, i32 3, metadata !6, i1 true, i1 true, i32 0, i32 0, null, i32 256, i1 true, null, null, null, metadata !{metadata !{metadata !21}}, i32 3}
!6 = metadata !{i32 786453, i32 0, metadata !"", i32 0, i32 0, i64 0, i64 0, i64 0, i32 0, null, metadata !{metadata !3, metadata !3, metadata !{i32 786456}}, i32 0, i32 0}
!7 = metadata !{i32 786451, null, metadata !"packet", metadata !2, i32 1, i64 256, i64 128, i32 0, i32 0, null, metadata !{metadata !8, metadata !9, metadata !11}, i32 0, i32 0, i32 0}
!8 = metadata !{i32 786445, metadata !7, metadata !"kind", metadata !2, i32 1, i64 3, i64 32, i64 36, i32 0, metadata !3}
!9 = metadata !{i32 786445, metadata !7, metadata !"lanes", metadata !2, i32 1, i64 128, i64 128, i64 128, i32 0, metadata !10}
!10 = metadata !{i32 786691, null, metadata !"", null, i32 0, i64 128, i64 128, i32 0, i32 0, metadata !3, metadata !{metadata !{i32 786465, i64 0, i64 3}}, i32 0, i32 0}
!11 = metadata !{i32 786445, metadata !7, metadata !"rest", metadata !2, i32 1, i64 0, i64 32, i64 256, i32 0, metadata !12}
!12 = metadata !{i32 786433, null, metadata !"", null, i32 0, i64 0, i64 32, i32 0, i32 0, metadata !3, metadata !{metadata !{i32 786465, i64 1, i64 0}}, i32 0, i32 0}
!13 = metadata !{i32 786443, metadata !4, metadata !{i32 786473, metadata !"part.inc", metadata !"/src", null}}
!20 = metadata !{i32 786688, metadata !4, metadata !"captured", metadata !2, i32 12, metadata !7, i32 0, i32 0, i64 2, i64 1, i64 32}
!21 = metadata !{i32 786689, metadata !5, metadata !"n", metadata !2, i32 16777219, metadata !3, i32 0, i32 0}
!22 = metadata !{i32 786689, metadata !5, metadata !"n", metadata !2, i32 16777219, metadata !3, i32 0, metadata !30}
!23 = metadata !{i32 786689, metadata !5, metadata !"n", metadata !2, i32 16777219, metadata !3, i32 0, metadata !31}
!30 = metadata !{i32 12, i32 3, metadata !4, null}
!31 = metadata !{i32 13, i32 3, metadata !4, null}
!32 = metadata !{i32 4, i32 3, metadata !5, metadata !30}
!33 = metadata !{i32 4, i32 3, metadata !5, metadata !31}
!34 = metadata !{i32 40, i32 1, metadata !13, null}
