; from 3.5 to 22, 3.7, 3.6, 3.2
; Files are pairs, an identifier may stand for a type, and the flags of `&` and of a variable passed by address moved.
; llc: -O0
; shows: DW_AT_reference
; shows: DW_TAG_imported_module
; shows: DW_TAG_template_value_parameter
; shows: "_ZN4shop3BoxILi4EE5countE"
target triple = "x86_64-unknown-linux-gnu"

@_ZN4shop3BoxILi4EE5countE = global i32 0

define void @open(i8* %box) {
  call void @llvm.dbg.declare(metadata !{i8* %box}, metadata !13), !dbg !14
  store i8 0, i8* %box, !dbg !14
  ret void, !dbg !14
}

declare void @llvm.dbg.declare(metadata, metadata)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!15}
!0 = metadata !{i32 786449, metadata !1, i32 4, metadata !"c++", i1 false, metadata !"", i32 0, metadata !2, metadata !{metadata !5}, metadata !{metadata !10}, metadata !{metadata !11}, metadata !{metadata !12}, metadata !"", i32 1}
!1 = metadata !{metadata !"box.cpp", metadata !"/src"}
!2 = metadata !{}
!3 = metadata !{i32 786468, null, null, metadata !"int", i32 0, i64 32, i64 32, i64 0, i32 0, i32 5}
!4 = metadata !{i32 786489, metadata !1, null, metadata !"shop", i32 1}
!5 = metadata !{i32 786434, metadata !1, metadata !4, metadata !"Box<4>", i32 2, i64 8, i64 8, i32 0, i32 0, null, metadata !{metadata !6, metadata !8}, i32 0, null, metadata !{metadata !9}, metadata !"_ZTSN4shop3BoxILi4EEE"}
!6 = metadata !{i32 786445, metadata !1, metadata !"_ZTSN4shop3BoxILi4EEE", metadata !"count", i32 3, i64 0, i64 0, i64 0, i32 4097, metadata !3, null}
!7 = metadata !{i32 786453, i32 0, null, metadata !"", i32 0, i64 0, i64 0, i64 0, i32 16384, null, metadata !{null, metadata !"_ZTSN4shop3BoxILi4EEE"}, i32 0, null, null, null}
!8 = metadata !{i32 786478, metadata !1, metadata !"_ZTSN4shop3BoxILi4EEE", metadata !"open", metadata !"open", metadata !"", i32 4, metadata !7, i1 false, i1 false, i32 0, i32 0, null, i32 16640, i1 false, null, null, i32 0, null, i32 4}
!9 = metadata !{i32 786480, null, metadata !"N", metadata !3, i32 4, null, i32 0, i32 0}
!10 = metadata !{i32 786478, metadata !1, metadata !"_ZTSN4shop3BoxILi4EEE", metadata !"open", metadata !"open", metadata !"", i32 8, metadata !7, i1 false, i1 true, i32 0, i32 0, null, i32 16640, i1 false, void (i8*)* @open, null, metadata !8, metadata !2, i32 8}
!11 = metadata !{i32 786484, i32 0, metadata !4, metadata !"count", metadata !"count", metadata !"_ZN4shop3BoxILi4EE5countE", metadata !{i32 786473, metadata !1}, i32 7, metadata !3, i32 0, i32 1, i32* @_ZN4shop3BoxILi4EE5countE, metadata !6}
!12 = metadata !{i32 786490, metadata !0, metadata !4, i32 6}
!13 = metadata !{i32 786689, metadata !10, metadata !"box", metadata !{i32 786473, metadata !1}, i32 16777224, metadata !"_ZTSN4shop3BoxILi4EEE", i32 8192, i32 0}
!14 = metadata !{i32 9, i32 3, metadata !{i32 786443, metadata !1, metadata !10, i32 8, i32 20, i32 0, i32 1}, null}
!15 = metadata !{i32 2, metadata !"Debug Info Version", i32 1}
