; from 16 to 15, 14
target triple = "x86_64-unknown-linux-gnu"

declare half @outside(half)

define internal half @negate(half %x) {
  %negative = fneg half %x
  ret half %negative
}
