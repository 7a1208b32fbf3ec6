; from 22 to 3.6, 3.5, 3.3, 3.2, 2.9, 2.7
target triple = "x86_64-unknown-linux-gnu"

@table = global [4 x i32] zeroinitializer, !dbg !15

define i32 @pick(i32 %n, ptr %p, ...) !dbg !4 {
    #dbg_value(i32 %n, !20, !DIExpression(), !30)
    #dbg_value(i32 7, !21, !DIExpression(), !31)
    #dbg_value(i32 %n, !22, !DIExpression(DW_OP_LLVM_fragment, 32, 32), !30)
    #dbg_declare(ptr %p, !22, !DIExpression(DW_OP_plus_uconst, 8), !30)
    #dbg_declare(ptr null, !22, !DIExpression(), !30)
  %next = add i32 %n, 1, !dbg !31
  ret i32 %next, !dbg !32
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!40}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !1, producer: "c++", isOptimized: true, emissionKind: FullDebug, globals: !{!15}, imports: !{!17})
!1 = !DIFile(filename: "pick.cpp", directory: "/src")
!2 = !DIFile(filename: "next.h", directory: "/include")
!3 = !DIBasicType(name: "char32_t", size: 32, encoding: DW_ATE_UTF)
!4 = distinct !DISubprogram(name: "choose", scope: !16, file: !1, line: 10, type: !6, scopeLine: 11, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !{!20})
!5 = distinct !DISubprogram(name: "next", file: !2, line: 2, type: !6, spFlags: DISPFlagDefinition | DISPFlagLocalToUnit, unit: !0)
!6 = !DISubroutineType(types: !{!3, !10, null})
!7 = distinct !DICompositeType(tag: DW_TAG_class_type, name: "Pair", file: !1, line: 3, size: 64, elements: !{!8, !9}, identifier: "_ZTS4Pair")
!8 = !DIDerivedType(tag: DW_TAG_member, name: "lanes", scope: !7, file: !1, line: 4, baseType: !11, size: 64, flags: DIFlagPublic)
!9 = !DIDerivedType(tag: DW_TAG_variable, name: "count", scope: !7, file: !1, line: 5, baseType: !3, flags: DIFlagStaticMember)
!10 = !DIDerivedType(tag: DW_TAG_rvalue_reference_type, baseType: !7, size: 64)
!11 = !DICompositeType(tag: DW_TAG_array_type, baseType: !3, size: 64, flags: DIFlagVector, elements: !{!DISubrange(count: 2)})
!12 = !DICompositeType(tag: DW_TAG_array_type, baseType: !3, elements: !{!DISubrange(count: -1)})
!14 = distinct !DIGlobalVariable(name: "table", scope: !0, file: !1, line: 8, type: !12, isDefinition: true)
!15 = !DIGlobalVariableExpression(var: !14, expr: !DIExpression())
!16 = !DINamespace(name: "shop", scope: null)
!17 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: !0, entity: !16, file: !1, line: 9)
!20 = !DILocalVariable(name: "n", arg: 1, scope: !4, file: !1, line: 10, type: !3)
!21 = !DILocalVariable(name: "step", scope: !5, file: !2, line: 3, type: !3)
!22 = !DILocalVariable(name: "pair", scope: !4, file: !1, line: 12, type: !7)
!30 = distinct !DILocation(line: 12, column: 3, scope: !4)
!31 = !DILocation(line: 4, column: 300, scope: !5, inlinedAt: !30)
!32 = !DILocation(line: 1, column: 1, scope: !DILexicalBlockFile(scope: !4, file: !2, discriminator: 0))
!40 = !{i32 2, !"Debug Info Version", i32 3}
