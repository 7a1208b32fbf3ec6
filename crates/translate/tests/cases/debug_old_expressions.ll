; from 3.9 to 3.8, 4, 5, 23
@count = global i32 0

define void @f(i32* %p) !dbg !3 {
  %slot = alloca i32*
  call void @llvm.dbg.declare(metadata i32* %p, metadata !5, metadata !DIExpression(DW_OP_deref)), !dbg !6
  call void @llvm.dbg.declare(metadata i32** %slot, metadata !7, metadata !DIExpression(DW_OP_deref, DW_OP_plus, 8, DW_OP_bit_piece, 0, 16)), !dbg !6
  call void @llvm.dbg.value(metadata i32* %p, i64 0, metadata !5, metadata !DIExpression(DW_OP_minus, 4)), !dbg !6
  call void @llvm.dbg.value(metadata i32* %p, i64 4, metadata !5, metadata !DIExpression()), !dbg !6
  ret void
}

declare void @llvm.dbg.declare(metadata, metadata, metadata)
declare void @llvm.dbg.value(metadata, i64, metadata, metadata)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug, globals: !{!8, !9}, imports: !{!10}, enums: !{!11}, retainedTypes: !{!12})
!1 = !DIFile(filename: "f.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, isDefinition: true, unit: !0)
!4 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!5 = !DILocalVariable(name: "p", arg: 1, scope: !3, type: !4)
!6 = !DILocation(line: 1, scope: !3)
!7 = !DILocalVariable(name: "x", scope: !3, type: !4)
!8 = distinct !DIGlobalVariable(name: "count", scope: !DILexicalBlock(scope: !3), type: !4, isDefinition: true, variable: i32* @count)
!9 = distinct !DIGlobalVariable(name: "limit", scope: !0, type: !4, isDefinition: true, variable: i32 9)
!10 = !DIImportedEntity(tag: DW_TAG_imported_declaration, scope: !3, entity: !4, line: 3)
!11 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "E", scope: !3, file: !1, elements: !{})
!12 = !DISubprogram(name: "declared", file: !1, isDefinition: false)
