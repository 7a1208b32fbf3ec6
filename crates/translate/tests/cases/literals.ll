; from 22 to 10, 10 llvm.is.constant, 9, 7
; returns: 3
target triple = "x86_64-unknown-linux-gnu"

@cell = global i32 0

define i32 @main() {
  %loaded = load volatile i32, ptr @cell
  %number = call i1 @llvm.is.constant(i32 7)
  %pair = call i1 @llvm.is.constant({ i32, i8 } { i32 1, i8 2 })
  %variable = call i1 @llvm.is.constant(i32 %loaded)
  %address = call i1 @llvm.is.constant(i64 ptrtoint (ptr @cell to i64))
  %both = and i1 %number, %pair
  %three = select i1 %both, i32 3, i32 0
  %status = select i1 %variable, i32 0, i32 %three
  store volatile i1 %address, ptr @cell
  ret i32 %status
}
