; from 12 to 11, 10
@three = global bfloat 0xR4040

define internal bfloat @negative_square(bfloat %x) {
  %square = fmul bfloat %x, %x
  %negative = fneg bfloat %square
  ret bfloat %negative
}
