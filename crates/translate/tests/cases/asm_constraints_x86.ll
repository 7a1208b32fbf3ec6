; from 22 to 19, 18, 9, 8
; returns: 42
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() {
  %slot = alloca i32, align 4
  %all = call { i8, i32, i64 } asm "movl $5, $0\0Acmpl $5, $4", "=*m,={@ccb},={@ccz},={@ccnz},^jr,i,~{flags}"(ptr elementtype(i32) %slot, i32 3, i32 9)
  %below = extractvalue { i8, i32, i64 } %all, 0
  %same = extractvalue { i8, i32, i64 } %all, 1
  %differs = extractvalue { i8, i32, i64 } %all, 2
  %a = zext i8 %below to i32
  %b = trunc i64 %differs to i32
  %stored = load i32, ptr %slot, align 4
  %carry = call i32 asm "stc", "={@ccc}"()
  %sum = add i32 %a, %b
  %nine = sub i32 %stored, %same
  %eleven = add i32 %sum, %nine
  %twelve = add i32 %eleven, %carry
  %status = add i32 %twelve, 30
  ret i32 %status
}
