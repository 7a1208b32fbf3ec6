; from 20 to 21
target triple = "i686-unknown-linux-gnu"

declare void @moved(i32, i128)
declare x86_fastcallcc void @other_convention(i128)
declare void @after_vector(<4 x i32>, i128)
declare void @in_place(i128, i32)
