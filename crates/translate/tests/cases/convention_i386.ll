; from 22 to 20, 14
; llc: -mattr=+sse2
; shows: movl 36(%esp), %eax
target triple = "i686-unknown-linux-gnu"

declare fp128 @after_hidden_pointer(fp128, i32)
declare void @aligned_by_chance(i64, double, i128)
declare half @small(half)

define i32 @low(i8 %a, ptr byval([13 x i8]) align 4 %memory, i128 %wide, i32 %last) {
  %low = trunc i128 %wide to i32
  ret i32 %low
}
