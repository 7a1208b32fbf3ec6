; from 22 to 14 strip
; returns: 42
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; The struct is said to hold itself, to have members that overlap or lie beyond its end, and to fill a smaller alloca.
define i32 @read(ptr %claimed) !dbg !4 {
    #dbg_value(ptr %claimed, !7, !DIExpression(), !8)
  %inside = getelementptr i8, ptr %claimed, i64 4
  %first = load i32, ptr %inside, align 4
  %beyond = getelementptr i8, ptr %claimed, i64 20
  %second = load i32, ptr %beyond, align 4
  %sum = add i32 %first, %second
  ret i32 %sum
}

define i32 @main() !dbg !20 {
  %bytes = alloca [24 x i8], align 8
    #dbg_declare(ptr %bytes, !21, !DIExpression(), !22)
  store <6 x i32> <i32 0, i32 40, i32 0, i32 0, i32 0, i32 2>, ptr %bytes, align 8
  %sum = call i32 @read(ptr %bytes), !dbg !22
  ret i32 %sum
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "lies.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!4 = distinct !DISubprogram(name: "read", file: !1, type: !5, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DISubroutineType(types: !{!9, !6})
!6 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !10, size: 64)
!7 = !DILocalVariable(name: "claimed", arg: 1, scope: !4, type: !6)
!8 = !DILocation(line: 1, scope: !4)
!9 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!10 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "lie", file: !1, size: 128, elements: !{!11, !12, !13, !14})
!11 = !DIDerivedType(tag: DW_TAG_member, name: "wide", scope: !10, baseType: !15, size: 64)
!12 = !DIDerivedType(tag: DW_TAG_member, name: "overlapping", scope: !10, baseType: !9, size: 32, offset: 32)
!13 = !DIDerivedType(tag: DW_TAG_member, name: "itself", scope: !10, baseType: !10, size: 128, offset: 64)
!14 = !DIDerivedType(tag: DW_TAG_member, name: "beyond", scope: !10, baseType: !9, size: 32, offset: 160)
!15 = !DIBasicType(name: "double", size: 64, encoding: DW_ATE_float)
!20 = distinct !DISubprogram(name: "main", file: !1, type: !DISubroutineType(types: !{!9}), spFlags: DISPFlagDefinition, unit: !0)
!21 = !DILocalVariable(name: "bytes", scope: !20, type: !10)
!22 = !DILocation(line: 2, scope: !20)
