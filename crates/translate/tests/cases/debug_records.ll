; from 22 to 19, 18, 12, 5, 3.8, 3.7, 3.6, 22 strip
@count = global i32 0, !dbg !10

define void @f(i64 %a, i64 %b) !dbg !4 {
  %slot = alloca i32, align 4, !DIAssignID !9
    #dbg_assign(i1 poison, !7, !DIExpression(), !9, ptr %slot, !DIExpression(), !8)
    #dbg_value(!DIArgList(i64 %a, i64 %b), !7, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !8)
    #dbg_value(i64 %a, !7, !DIExpression(DW_OP_LLVM_convert, 64, DW_ATE_unsigned, DW_OP_LLVM_convert, 32, DW_ATE_unsigned, DW_OP_stack_value), !8)
    #dbg_label(!12, !8)
  ret void, !dbg !8
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3}
!0 = distinct !DICompileUnit(language: DW_LANG_C17, file: !1, emissionKind: FullDebug, globals: !{!10})
!1 = !DIFile(filename: "f.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !{i32 7, !"Dwarf Version", i32 5}
!4 = distinct !DISubprogram(name: "f", file: !1, type: !5, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !{!7, !12})
!5 = !DISubroutineType(types: !{null})
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DILocalVariable(name: "x", scope: !4, type: !6)
!8 = !DILocation(line: 1, scope: !4, atomGroup: 1, atomRank: 1)
!9 = distinct !DIAssignID()
!10 = !DIGlobalVariableExpression(var: !11, expr: !DIExpression())
!11 = distinct !DIGlobalVariable(name: "count", scope: !0, type: !6, isLocal: false, isDefinition: true)
!12 = !DILabel(scope: !4, name: "out", file: !1, line: 2)
