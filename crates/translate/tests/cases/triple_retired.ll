; from 3.4 to 3.5, 3.6, 14
; shows: _first:
target triple = "i686-pc-mingw32"

define void @first() {
  ret void
}
