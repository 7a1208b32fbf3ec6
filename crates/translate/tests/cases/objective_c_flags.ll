; from 14 to 11, 10, 8, 5, 4
; shows: .long 83953472
; shows: .linker_option "-lz"
target triple = "x86_64-apple-macosx10.14.0"

!llvm.module.flags = !{!0, !1, !2, !3, !4, !5, !6, !7}
!llvm.linker.options = !{!8}
!0 = !{i32 1, !"Objective-C Image Info Version", i32 0}
!1 = !{i32 1, !"Objective-C Image Info Section", !"__DATA,__objc_imageinfo,regular,no_dead_strip"}
!2 = !{i32 1, !"Objective-C Garbage Collection", i8 0}
!3 = !{i32 1, !"Objective-C Class Properties", i32 64}
!4 = !{i32 1, !"Swift ABI Version", i32 7}
!5 = !{i32 1, !"Swift Major Version", i8 5}
!6 = !{i32 1, !"Swift Minor Version", i8 1}
!7 = !{i32 1, !"clang.arc.retainAutoreleasedReturnValueMarker", !"nop"}
!8 = !{!"-lz"}
