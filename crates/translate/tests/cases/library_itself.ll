; from 22 to 19, 18
define double @tan(double %x) {
  %tangent = call double @llvm.tan.f64(double %x)
  ret double %tangent
}
