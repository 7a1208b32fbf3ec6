; from 17 to 18
; returns: 42
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@odd = global [2 x i136] [i136 1, i136 42]

define i32 @main() {
  %status = load i32, ptr getelementptr (i8, ptr @odd, i32 24), align 8
  ret i32 %status
}
