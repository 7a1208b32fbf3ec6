; from 22 to 13, 11, 8, 6
define void @f(i32 %x, ptr %p) !dbg !3 {
    #dbg_value(i32 %x, !5, !DIExpression(DW_OP_LLVM_convert, 8, DW_ATE_unsigned, DW_OP_LLVM_convert, 32, DW_ATE_unsigned, DW_OP_stack_value), !6)
    #dbg_value(i32 %x, !5, !DIExpression(DW_OP_LLVM_convert, 16, DW_ATE_signed, DW_OP_LLVM_convert, 32, DW_ATE_signed, DW_OP_stack_value), !6)
    #dbg_value(i32 %x, !5, !DIExpression(DW_OP_LLVM_convert, 32, DW_ATE_unsigned, DW_OP_LLVM_convert, 1, DW_ATE_unsigned, DW_OP_stack_value), !6)
    #dbg_value(i32 %x, !5, !DIExpression(DW_OP_consts, 3, DW_OP_plus, DW_OP_lit0, DW_OP_minus, DW_OP_stack_value), !6)
    #dbg_value(i32 %x, !5, !DIExpression(DW_OP_breg1, 0, DW_OP_reg2, DW_OP_plus, DW_OP_stack_value), !6)
    #dbg_value(!DIArgList(i32 %x), !5, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_not, DW_OP_stack_value), !6)
    #dbg_value(i32 %x, !5, !DIExpression(DW_OP_neg, DW_OP_stack_value, DW_OP_LLVM_fragment, 0, 16), !6)
    #dbg_declare(ptr %p, !5, !DIExpression(DW_OP_deref_size, 4), !6)
    #dbg_declare_value(ptr %p, !5, !DIExpression(), !6)
    #dbg_assign(i32 %x, !5, !DIExpression(), !7, ptr %p, !DIExpression(), !6)
    #dbg_assign(i32 undef, !5, !DIExpression(), !7, ptr poison, !DIExpression(), !6)
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !DISubroutineType(types: !{null}), spFlags: DISPFlagDefinition, unit: !0)
!4 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!5 = !DILocalVariable(name: "x", scope: !3, type: !4)
!6 = !DILocation(line: 1, scope: !3)
!7 = distinct !DIAssignID()
