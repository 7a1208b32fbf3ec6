; from 22 to 19, 17
; llc: -O0
; shows: quotients:
target triple = "x86_64-unknown-linux-gnu"

define <2 x i256> @quotients(<2 x float> %numbers, <2 x i256> %divisors) {
  %dividends = fptoui <2 x float> %numbers to <2 x i256>
  %quotients = udiv <2 x i256> %dividends, %divisors
  ret <2 x i256> %quotients
}
