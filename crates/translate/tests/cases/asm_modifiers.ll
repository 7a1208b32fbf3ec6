; from 22 to 11, 10, 9, 4
; returns: 42
; The first operand is used at its own width, the second at three others, and the third has its register already.
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() {
  %pair = call { i32, i16 } asm inteldialect "mov ${1:q}, rax\0Amov ${1:h}, ${2:b}\0Aadd ${1:b}, ${1:h}\0Amovzx ${0:k}, ${1:b}\0Aadd ${0}, ${3}", "=r,=&Q,{dx},i,{ax},~{flags}"(i32 10, i32 2, i64 30)
  %sum = extractvalue { i32, i16 } %pair, 0
  ret i32 %sum
}
