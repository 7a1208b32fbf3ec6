; from 23 to 23, 22
; returns: 6
@cell = global i32 6
@slot = global ptr @cell
@address = global b64 bitcast (ptr @cell to b64)

define i32 @main() {
  %raw = load b64, ptr @slot, align 8
  %pointer = bitcast b64 %raw to ptr
  %word = load b32, ptr %pointer, align 4
  %status = bitcast b32 %word to i32
  ret i32 %status
}

define <2 x b32> @halves_of_address() {
  ret <2 x b32> bitcast (i64 ptrtoint (ptr @slot to i64) to <2 x b32>)
}
