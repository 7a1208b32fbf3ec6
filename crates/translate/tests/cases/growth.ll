; from 22 to 7 cramped
declare i64 @llvm.clmul.i64(i64, i64)

define i64 @product(i64 %x, i64 %y) {
  %product = call i64 @llvm.clmul.i64(i64 %x, i64 %y)
  ret i64 %product
}
