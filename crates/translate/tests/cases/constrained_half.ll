; from 22 to 14
target triple = "x86_64-unknown-linux-gnu"

define float @widen(half %x) strictfp {
  %wide = call float @llvm.experimental.constrained.fpext(half %x, metadata !"fpexcept.strict")
  ret float %wide
}
