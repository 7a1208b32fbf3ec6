; from 22 to 17, 16
; returns: 42
; llc: -O0
target triple = "x86_64-unknown-linux-gnu"

@pair = global { i32, <1 x i16> } { i32 1, <1 x i16> <i16 42> }

define i32 @main() {
  %pair = load { i32, <1 x i16> }, ptr @pair
  %member = extractvalue { i32, <1 x i16> } %pair, 1
  %wide = zext <1 x i16> %member to <1 x i32>
  %status = extractelement <1 x i32> %wide, i32 0
  ret i32 %status
}
