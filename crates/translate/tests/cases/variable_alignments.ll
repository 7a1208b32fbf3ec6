; from 22 to 17, 7
; returns: 0
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@before = global i8 1
@large = global <{ i8, { i8, i128 } }> <{ i8 1, { i8, i128 } { i8 2, i128 3 } }>
@address = global ptr @large
@elsewhere = external global <{ i8, { i8, i128 } }>

define i32 @main() {
  %address = load volatile i32, ptr @address
  %misalignment = and i32 %address, 15
  ret i32 %misalignment
}
