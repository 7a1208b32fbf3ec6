; from 3.6 to 22, 3.7, 3.5
; Numbers and names are in a header. Of the pieces, one is proper, one is the whole and one lies outside.
; llc: -O0
; shows: discriminator 2
; shows: "Below"
target triple = "x86_64-unknown-linux-gnu"

define i32 @low(i32 %part, i64 %whole) {
  call void @llvm.dbg.value(metadata i32 %part, i64 0, metadata !6, metadata !{!"0x102\00147\004\004"}), !dbg !8
  call void @llvm.dbg.value(metadata i64 %whole, i64 0, metadata !6, metadata !{!"0x102\00147\000\008"}), !dbg !8
  call void @llvm.dbg.value(metadata i32 %part, i64 0, metadata !6, metadata !{!"0x102\00147\008\004"}), !dbg !8
  %sum = add i32 %part, 1, !dbg !8
  ret i32 %sum, !dbg !8
}

declare void @llvm.dbg.value(metadata, i64, metadata, metadata)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!9, !11}
!0 = !{!"0x11\0012\00cc\001\00\000\00\001", !1, !{!10}, !2, !{!5}, !2, !2}
!1 = !{!"0x11", !"/src"}
!2 = !{}
!3 = !{!"0x29", !1}
!4 = !{!"0x24\00long\000\0064\0064\000\000\005", null, null}
!5 = !{!"0x2e\00low\00low\00\003\000\001\000\000\00256\001\003", !1, !3, !{!"0x15\00\000\000\000\000\000\000", i32 0, null, null, !{!4, !4, null}, null, null, null}, null, i32 (i32, i64)* @low, null, null, !{!6}}
!6 = !{!"0x100\00pair\004\000", !5, !3, !4}
!7 = !{!"0xb\002", !1, !{!"0xb\003\0018\000", !1, !5}}
!8 = !MDLocation(line: 5, column: 3, scope: !7)
!9 = !{i32 2, !"Debug Info Version", i32 2}
!10 = !{!"0x4\00Side\001\0032\0032\000\000\000", !1, null, null, !{!{!"0x28\00Below\00-1"}}, null, null, null}
!11 = !{i32 2, !"Dwarf Version", i32 4}
