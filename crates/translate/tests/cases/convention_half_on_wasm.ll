; from 22 to 21
; shows: (i32) -> (i32)
target triple = "wasm32-unknown-unknown"

define half @same(half %x) {
  ret half %x
}
