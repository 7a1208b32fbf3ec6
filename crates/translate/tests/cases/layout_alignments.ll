; from 10 to 10, 11, 18
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@elsewhere = external global i128
@here = global i128 0

define void @copy(i128* %from) "target-features"="+cx16" {
  %slot = alloca i128
  %wide = load i128, i128* %from
  store i128 %wide, i128* %slot
  %old = atomicrmw add i128* %from, i128 1 monotonic
  ret void
}
