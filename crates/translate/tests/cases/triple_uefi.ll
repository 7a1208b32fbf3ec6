; from 22 to 21, 20
; shows: movl %ecx, %eax
target triple = "x86_64-unknown-uefi"

define i32 @first(i32 %a) {
  ret i32 %a
}
