; from 14 to 12, 11
@data = global i64 0, !dbg !3

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug, globals: !{!3})
!1 = !DIFile(filename: "tasks.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIGlobalVariableExpression(var: !4, expr: !DIExpression())
!4 = distinct !DIGlobalVariable(name: "data", scope: !0, type: !5, isLocal: false, isDefinition: true)
!5 = !DICompositeType(tag: DW_TAG_union_type, name: "made_by_the_compiler", size: 64, elements: !{})
