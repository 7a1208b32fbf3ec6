; from 8 to 8, 9, 9 triple=aarch64
target triple = "x86_64-unknown-linux-gnu"
declare void @f() shadowcallstack
