; from 18 to 17
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @slots(i32 %count) {
  %one = alloca i136, align 16
  %many = alloca i136, i32 %count, align 16
  ret void
}
