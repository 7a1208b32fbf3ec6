; from 3.9 to 4, 11, 12, 17, 21, 22
define void @attached() !dbg !3 {
  ret void
}

define void @original() !dbg !6 {
  ret void
}

define void @copy() !dbg !7 {
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, retainedTypes: !{!4, !5})
!1 = !DIFile(filename: "lax.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubprogram(name: "attached", isDefinition: false)
!4 = !DISubprogram(name: "fileless", line: 7, isDefinition: false, declaration: !DISubprogram(isDefinition: false))
!5 = !DIBasicType(name: "aligned", size: 8, align: 4294967296)
!6 = distinct !DISubprogram(name: "original", unit: !0, variables: !8)
!7 = distinct !DISubprogram(name: "copy", unit: !0, variables: !8)
!8 = !{!DILocalVariable(name: "local", scope: !6, type: !5)}
