; from 23 to 22, 21, 16, 12, 10, 7, 6, 3.9, 3.7
@text = global i8 0, !dbg !20
@part = global i8 0, !dbg !DIGlobalVariableExpression(var: !23, expr: !DIExpression(DW_OP_LLVM_fragment, 0, 8))

declare !dbg !7 void @declared()

define void @f() !dbg !4 {
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3}
!0 = distinct !DICompileUnit(sourceLanguageName: DW_LNAME_C_plus_plus, file: !1, emissionKind: DebugDirectivesOnly, nameTableKind: Apple, globals: !{!20, !21}, retainedTypes: !{!8, !9, !10, !11, !12, !13, !14, !15, !16})
!1 = !DIFile(filename: "f.c", directory: "/", checksumkind: CSK_SHA256, checksum: "0000000000000000000000000000000000000000000000000000000000000000")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !{i32 7, !"Dwarf Version", i32 6}
!4 = distinct !DISubprogram(name: "f", file: !1, type: !5, flags: DIFlagNoReturn | DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagMainSubprogram | DISPFlagPure, unit: !0, retainedNodes: !{!17, !18, !19, !22, !24})
!5 = !DISubroutineType(types: !{null})
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DISubprogram(name: "declared", file: !1, type: !5, spFlags: 0)
!8 = !DIDerivedType(tag: DW_TAG_atomic_type, baseType: !6)
!9 = !DIStringType(name: "string", size: 8, stringLengthExpression: !DIExpression(DW_OP_push_object_address))
!10 = !DISubrangeType(name: "digit", baseType: !6, size: 32)
!11 = !DICompositeType(tag: DW_TAG_array_type, baseType: !6, elements: !{!DISubrange(lowerBound: 2, upperBound: 5), !DISubrange(count: !19), !DISubrange(count: !DIExpression(DW_OP_lit0), lowerBound: !19), !DISubrange()})
!12 = !DICompositeType(tag: DW_TAG_variant_part, file: !1, size: 32, discriminator: !DIDerivedType(tag: DW_TAG_member, baseType: !6, size: 32))
!13 = !DICompositeType(tag: DW_TAG_structure_type, file: !1, size: !DIExpression(DW_OP_constu, 8), identifier: "S", elements: !{!DIDerivedType(tag: DW_TAG_member, name: "bits", baseType: !8, size: 3, flags: DIFlagBitField, extraData: i64 0), !DIDerivedType(tag: DW_TAG_variable, name: "static", baseType: !6, flags: DIFlagStaticMember)})
!14 = !DICompositeType(tag: DW_TAG_enumeration_type, file: !1, elements: !{!DIEnumerator(name: "small", value: -1), !DIEnumerator(name: "wide", value: 36893488147419103232, isUnsigned: true)})
!15 = !DICompositeType(tag: DW_TAG_structure_type, file: !1, elements: !{!DIObjCProperty(name: "p", setter: "set", getter: "get")})
!16 = !DICompositeType(tag: DW_TAG_array_type, baseType: !6, elements: !{!DIGenericSubrange(count: 1, lowerBound: 1, stride: 1)})
!17 = !DIImportedEntity(tag: DW_TAG_imported_declaration, scope: !4, entity: !6)
!18 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "Local", scope: !4, file: !1)
!19 = !DILocalVariable(name: "count", arg: 1, scope: !4, type: !6)
!20 = !DIGlobalVariableExpression(var: !25, expr: !DIExpression())
!21 = !DIGlobalVariableExpression(var: !23, expr: !DIExpression(DW_OP_constu, 9, DW_OP_stack_value))
!22 = !DIGlobalVariableExpression(var: !26, expr: !DIExpression())
!23 = distinct !DIGlobalVariable(name: "limit", scope: !0, type: !6, isDefinition: true)
!24 = !DIDerivedType(tag: DW_TAG_typedef, name: "local", scope: !4, baseType: !6)
!25 = distinct !DIGlobalVariable(scope: !0, type: !6, isDefinition: true)
!26 = distinct !DIGlobalVariable(name: "static", scope: !4, type: !6, isDefinition: true)
