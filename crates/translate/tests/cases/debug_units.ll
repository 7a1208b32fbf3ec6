; from 22 to 21, 15, 7
!llvm.dbg.cu = !{!0, !3}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(sourceLanguageName: DW_LNAME_Rust, file: !1, emissionKind: FullDebug, nameTableKind: None)
!1 = !DIFile(filename: "f.c", directory: "/", checksumkind: CSK_SHA1, checksum: "0000000000000000000000000000000000000000")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DICompileUnit(language: DW_LANG_Fortran18, file: !1, emissionKind: FullDebug, nameTableKind: GNU)
