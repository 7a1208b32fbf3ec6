; from 13 to 14
; Padding forgets the pointees, and the cast that is inferred again is the one that the source had.
target datalayout = "e-m:e-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@number = global float 0.0

define i32 @bits() {
  %pair = alloca { <3 x i8>, <3 x i1> }
  %bits = load i32, i32* bitcast (float* @number to i32*), align 4
  ret i32 %bits
}
