; from 20 to 22 llvm.*
target triple = "x86_64-unknown-linux-gnu"

define i16 @there_and_back(i16 %bits) {
  %number = call bfloat @llvm.convert.from.fp16.bf16(i16 %bits)
  %again = call i16 @llvm.convert.to.fp16.bf16(bfloat %number)
  ret i16 %again
}
