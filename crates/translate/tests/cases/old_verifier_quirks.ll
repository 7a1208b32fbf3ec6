; from 14 to 10, 9, 7, 15
declare float @sum(...)

define float @call_with_varargs(float %x) {
  %total = call nnan float (...) @sum(float %x)
  ret float %total
}

!types = !{!0}
!llvm.dbg.sp = !{}
!llvm.module.flags = !{!1}
!0 = !DICompositeType(tag: DW_TAG_variant_part, size: 64)
!1 = !{i32 2, !"Debug Info Version", i32 3}
