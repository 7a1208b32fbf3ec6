; from 22 to 18, 17, 16
target triple = "aarch64-unknown-linux-gnu"

define i32 @equal(i32 %a) {
  call void asm sideeffect "", "r@3Uci"(i32 %a)
  %equal = call i32 asm "cmp ${1:w}, 0", "={@cceq},r"(i32 %a)
  %jumped = callbr i32 asm "cmp ${1:w}, 0\0Ab.lt ${2:l}", "={@ccne},r,!i"(i32 %a) to label %on [label %off]
on:
  ret i32 %equal
off:
  ret i32 0
}
