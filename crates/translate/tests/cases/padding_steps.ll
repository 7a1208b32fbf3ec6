; from 18 to 17
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define ptr @next(ptr %at) {
  %next = getelementptr i136, ptr %at, i32 1
  ret ptr %next
}
