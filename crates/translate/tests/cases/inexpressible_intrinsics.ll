; from 14 to 5, 4
define double @strict(double %x) {
  %sum = call double @llvm.experimental.constrained.fadd.f64(double %x, double %x, metadata !"round.upward", metadata !"fpexcept.strict")
  ret double %sum
}

declare double @llvm.experimental.constrained.fadd.f64(double, double, metadata, metadata)
