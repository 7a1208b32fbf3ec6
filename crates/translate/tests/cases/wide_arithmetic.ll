; from 17 to 16, 15, 3.8
define i129 @scale(i129 %x, i129 %y) {
  %product = mul i129 %x, %y
  %rest = srem i129 %product, %y
  ret i129 %rest
}
