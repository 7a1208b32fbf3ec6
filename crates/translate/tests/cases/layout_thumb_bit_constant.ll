; from 9 to 8
target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv7-unknown-linux-gnueabihf"

declare void @handler()

@bit = global i32 and (i32 ptrtoint (void ()* @handler to i32), i32 1)
