; from 22 to 21, 20
target triple = "sparcv9-unknown-linux-gnu"

declare void @small(half)
declare void @wide(i32, i128)
