; from 9 to 17, 18
target datalayout = "e-m:e-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@pair = global { i8, i128 } { i8 1, i128 2 }

define i128 @read() {
  %copy = alloca { i8, i128 }
  %wide = load i128, i128* getelementptr ({ i8, i128 }, { i8, i128 }* @pair, i32 0, i32 1)
  ret i128 %wide
}
