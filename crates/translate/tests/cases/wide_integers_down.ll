; from 18 to 18, 17, 9, 3.4
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%pair = type { i8, i128 }

@pair = global %pair { i8 1, i128 2 }

declare void @spill(i64, i64, i64, i64, i64, i128)

define %pair @read(ptr byval(%pair) %p) {
  %wide = getelementptr %pair, ptr %p, i64 1, i32 1
  %whole = load %pair, ptr %p, align 16
  ret %pair %whole
}
