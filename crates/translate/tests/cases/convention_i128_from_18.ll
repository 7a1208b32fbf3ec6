; from 18 to 17, 19, 20
target triple = "x86_64-unknown-linux-gnu"

declare void @skips_last_register(i128, i128, i64, i128, i64)
declare i256 @after_hidden_pointer(i128, i128, i128)
