; from 22 to 14, 11
; returns: 123
; The digits are the modes after a reset, and after restoring the environment and the modes.
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() strictfp {
  call void @llvm.set.rounding(i32 2)
  %environment = call i256 @llvm.get.fpenv.i256()
  call void @llvm.set.rounding(i32 3)
  %modes = call i64 @llvm.get.fpmode.i64()
  call void @llvm.reset.fpmode()
  %nearest = call i32 @llvm.get.rounding()
  call void @llvm.set.fpenv.i256(i256 %environment)
  %up = call i32 @llvm.get.rounding()
  call void @llvm.set.fpmode.i64(i64 %modes)
  %down = call i32 @llvm.get.rounding()
  %hundreds = mul i32 %nearest, 100
  %tens = mul i32 %up, 10
  %most = add i32 %hundreds, %tens
  %all = add i32 %most, %down
  ret i32 %all
}
