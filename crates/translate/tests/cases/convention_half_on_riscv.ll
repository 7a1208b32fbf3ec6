; from 22 to 13, 12
; llc: -mattr=+d -target-abi=lp64d
; shows: fa0
; never: __gnu
target triple = "riscv64-unknown-linux-gnu"

define half @from_bits(i16 %bits) {
  %number = bitcast i16 %bits to half
  ret half %number
}
