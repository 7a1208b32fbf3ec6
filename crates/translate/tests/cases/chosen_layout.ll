; from 14 to 14 datalayout=e-i64:32 triple=le64-none-none, 14 datalayout=e-p:32:32
target datalayout = "e-i64:64"

@pair = global { i8, i64 } { i8 1, i64 2 }
@second = global i64* getelementptr ({ i8, i64 }, { i8, i64 }* @pair, i32 0, i32 1)
