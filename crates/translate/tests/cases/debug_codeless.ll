; from 3.8 to 3.9
define void @f() !dbg !3 {
  ret void, !dbg !DILocation(line: 1, scope: !4, inlinedAt: !DILocation(line: 2, scope: !3))
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: 1, subprograms: !{!3, !4, !5, !6})
!1 = !DIFile(filename: "f.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, isDefinition: true)
!4 = distinct !DISubprogram(name: "inlined", file: !1, isDefinition: true)
!5 = distinct !DISubprogram(name: "gone", file: !1, isDefinition: true)
!6 = !DISubprogram(name: "declared", file: !1, isDefinition: false)
