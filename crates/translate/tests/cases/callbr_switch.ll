; from 22 to 16, 14, 11, 7
; returns: 42
; The outputs are used on both edges, and a target is named twice.
target triple = "x86_64-unknown-linux-gnu"

define i32 @step(i32 %x) {
entry:
  %pair = callbr { i32, i32 } asm "movl $2, $1; addl $$1, $0; jz ${4:l}; js ${5:l}", "=r,=&r,i,0,!i,!i,~{flags}"(i32 20, i32 %x)
      to label %near [label %far, label %far]
near:
  %sum = extractvalue { i32, i32 } %pair, 0
  ret i32 %sum
far:
  %constant = extractvalue { i32, i32 } %pair, 1
  ret i32 %constant
}

define i32 @main() {
  %zero = call i32 @step(i32 -1)
  %negative = call i32 @step(i32 -9)
  %positive = call i32 @step(i32 1)
  %most = add i32 %zero, %negative
  %all = add i32 %most, %positive
  ret i32 %all
}
