; from 14 to 15, 15 strip
@count = global i32 0, !dbg !DIGlobalVariableExpression(var: !4, expr: !DIExpression()), !mine !{}

define void @f() !dbg !3 {
entry:
  call void @f(), !heapallocsite !{}, !mine !{}, !dbg !5
  br label %loop
loop:
  br label %loop, !llvm.loop !6
}

!llvm.dbg.cu = !{!0}
!llvm.gcov = !{}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "/")
!2 = !{i32 2, !"Dwarf Version", i32 4}
!3 = distinct !DISubprogram(name: "f", file: !1, spFlags: DISPFlagDefinition, unit: !0)
!4 = distinct !DIGlobalVariable(name: "count", scope: !0, isDefinition: true)
!5 = !DILocation(line: 1, scope: !3)
!6 = distinct !{!6, !5, !{!"mine"}}
