; from 22 to 21, 20
; shows: %f0
target triple = "s390x-unknown-linux-gnu"

define half @other(half %x, i16 %flipped) {
  %bits = bitcast half %x to i16
  %other = xor i16 %bits, %flipped
  %number = bitcast i16 %other to half
  ret half %number
}
