; from 3.2 to 3.1, 3.0
define float @widen(half %x) {
  %wide = fpext half %x to float
  ret float %wide
}
