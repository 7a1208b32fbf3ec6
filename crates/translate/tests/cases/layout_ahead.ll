; from 17 to 17, 18
; shows: movl 32(%rdi), %eax
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @last(ptr %record) {
  %at = getelementptr { i8, i128, i32 }, ptr %record, i32 0, i32 2
  %last = load i32, ptr %at, align 4
  ret i32 %last
}
