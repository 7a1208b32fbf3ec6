; from 22 to 17, 14
; shows: fdiv
; LLVM 14 has the intrinsic, but its back end for AArch64 would delete it.
target triple = "aarch64-unknown-linux-gnu"

define void @raise(double %x) strictfp {
  call double @llvm.experimental.constrained.fdiv(double %x, double 0.0, metadata !"round.dynamic", metadata !"fpexcept.strict")
  ret void
}
