; from 10 to 11
; shows: (r1 + 24)
target datalayout = "e-m:e-p:64:64-i64:64-n32:64-S128"
target triple = "bpfel"

define i32 @last({ i8, i128, i32 }* %record) {
  %at = getelementptr { i8, i128, i32 }, { i8, i128, i32 }* %record, i32 0, i32 2
  %last = load i32, i32* %at, align 4
  ret i32 %last
}
