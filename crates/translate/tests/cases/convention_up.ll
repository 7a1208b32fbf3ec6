; from 14 to 14, 15, 20
target triple = "x86_64-unknown-linux-gnu"

declare half @small(half)
declare void @wide(i128, i128, i64, i128)
declare void @packed(x86_mmx)
