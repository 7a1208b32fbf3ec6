; from 3.7 to 3.8, 3.9, 6, 23
@count = global i32 0

define void @f(i32* %p) {
  call void @llvm.dbg.value(metadata i32* %p, i64 0, metadata !6, metadata !DIExpression(DW_OP_plus, 4)), !dbg !7
  ret void, !dbg !7
}

declare void @llvm.dbg.value(metadata, i64, metadata, metadata)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: 1, retainedTypes: !{!5}, subprograms: !{!3}, globals: !{!8})
!1 = !DIFile(filename: "f.cpp", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubprogram(name: "f", file: !1, type: !4, isDefinition: true, function: void (i32*)* @f)
!4 = !DISubroutineType(types: !{null, !"_ZTS1S"})
!5 = !DICompositeType(tag: DW_TAG_structure_type, name: "S", file: !1, size: 32, identifier: "_ZTS1S")
!6 = !DILocalVariable(tag: DW_TAG_auto_variable, name: "s", scope: !3, type: !"_ZTS1S")
!7 = !DILocation(line: 1, scope: !3)
!8 = !DIGlobalVariable(name: "count", scope: !0, type: !"_ZTS1S", isDefinition: true, variable: i32* @count)
