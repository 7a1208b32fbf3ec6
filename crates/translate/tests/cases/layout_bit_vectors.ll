; from 14 to 13, 15
; returns: 32
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() {
  %at = getelementptr { i8, <256 x i1> }, { i8, <256 x i1> }* null, i32 0, i32 1
  %offset = ptrtoint <256 x i1>* %at to i32
  ret i32 %offset
}
