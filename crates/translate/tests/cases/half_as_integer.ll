; from 22 to 15, 14
target triple = "x86_64-unknown-linux-gnu"

define float @widen(i16 %bits) {
  %wide = call float @llvm.convert.from.fp16(i16 %bits)
  ret float %wide
}
