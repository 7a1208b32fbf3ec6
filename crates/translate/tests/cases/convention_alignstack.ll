; from 22 to 14, 11
; shows: ldr d0, [sp, #16]
; The first array takes all but one register. The second is aligned on the stack only if it is padded.
target triple = "aarch64-unknown-linux-gnu"

define double @first([7 x double] alignstack(8) %early, [8 x i64] %words, i64 %word, [2 x double] alignstack(16) %late) {
  %x = extractvalue [2 x double] %late, 0
  ret double %x
}
