; from 14 to 7
define double @negate(double %x) {
  ret double %x
unreached:
  %itself = fneg double %itself
  ret double %itself
}
