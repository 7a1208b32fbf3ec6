; from 22 to 19, 17
; returns: 42
; opt: -O2
; llc: -O0
target triple = "x86_64-unknown-linux-gnu"

@index = global i32 2

define i32 @main() {
  %index = load volatile i32, ptr @index
  %lanes = insertelement <4 x i33> <i33 1, i33 2, i33 3, i33 4>, i33 38, i32 %index
  %next = add i32 %index, 1
  %put = extractelement <4 x i33> %lanes, i32 2
  %got = extractelement <4 x i33> %lanes, i32 %next
  %sum = add i33 %put, %got
  %status = trunc i33 %sum to i32
  ret i32 %status
}
