; from 15 to 14, 16, 23
; llc: -mcpu=z13
; shows: %r2, 24(%r2)
target datalayout = "E-m:e-i1:8:16-i8:8:16-i64:64-f128:64-v128:64-a:8:16-n32:64"
target triple = "s390x-unknown-linux-gnu"

define i32 @last(ptr %record) {
  %at = getelementptr { i8, <4 x i32>, i32 }, ptr %record, i32 0, i32 2
  %last = load i32, ptr %at, align 4
  ret i32 %last
}
