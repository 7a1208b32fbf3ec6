; from 14 to 3.9, 4, 10, 11
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, macros: !{!3}, rangesBaseAddress: true)
!1 = !DIFile(filename: "macros.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIMacroFile(file: !1, nodes: !{!DIMacro(type: DW_MACINFO_define, name: "ONE", value: "1")})
