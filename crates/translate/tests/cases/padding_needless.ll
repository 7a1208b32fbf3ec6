; from 10 to 11
target datalayout = "e-m:e-p:64:64-i64:64-n32:64-S128"
target triple = "bpfel"

define i136* @slot(i64* %at) {
  %one = alloca i136, align 8
  %many = alloca i64, i32 2, align 8
  %next = getelementptr i64, i64* %at, i32 1
  ret i136* %one
}
