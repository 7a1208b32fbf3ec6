; from 3.8 to 3.8, 3.9, 14
!kept.by.a.tool = !{!0, !2, !3}

!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1)
!1 = !DIFile(filename: "stray.c", directory: "/")
!2 = !DILocation(line: 2, scope: !4)
!3 = !DIGlobalVariable(name: "untyped", scope: !1)
!4 = distinct !DISubprogram(name: "gone")
