; from 4 to 4, 5
; shows: .linker_option "-lz"
target triple = "x86_64-apple-macosx10.12.0"

!llvm.module.flags = !{!0, !1, !2}
!0 = !{i32 1, !"Objective-C Image Info Section", !"__DATA, __objc_imageinfo, regular, no_dead_strip"}
!1 = !{i32 4, !"Objective-C Garbage Collection", i32 1792}
!2 = !{i32 6, !"Linker Options", !{!{!"-lz"}}}
