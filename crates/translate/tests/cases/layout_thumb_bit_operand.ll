; from 22 to 8
target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv7-unknown-linux-gnueabihf"

@data = external global i32

declare void @handler()

define i32 @bits() {
  %address = lshr i32 ptrtoint (ptr @handler to i32), 0
  %bits = and i32 %address, 1
  ret i32 %bits
}
