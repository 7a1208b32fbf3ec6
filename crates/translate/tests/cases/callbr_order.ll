; from 22 to 14, 13
; returns: 42
; LLVM 13 takes labels only before tied inputs, and neither release takes a target twice.
target triple = "x86_64-unknown-linux-gnu"

define i32 @step(i32 %x) {
entry:
  %sum = callbr i32 asm "addl $$1, $1; jz ${2:l}; js ${3:l}", "=r,0,!i,!i,~{flags}"(i32 %x)
      to label %near [label %far, label %far]
near:
  ret i32 %sum
far:
  %constant = phi i32 [20, %entry], [20, %entry]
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
