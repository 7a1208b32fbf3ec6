; from 21 to 22, 11, 3.0
target triple = "powerpc64-unknown-linux-gnu"

define half @same(half %x) {
  ret half %x
}
