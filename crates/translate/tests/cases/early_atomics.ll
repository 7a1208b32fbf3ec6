; from 3.4 to 2.9
; returns: 12
target datalayout = "e-p:32:32:32"

@word = global i32 0
@pair = global i64 0, align 8

define i32 @main() {
  store atomic i32 3, i32* @word release, align 4
  store atomic i64 4, i64* @pair monotonic, align 8
  fence seq_cst
  %three = atomicrmw xchg i32* @word, i32 5 monotonic
  %four = atomicrmw add i64* @pair, i64 3 seq_cst
  %five = load atomic i32* @word monotonic, align 4
  %seven = load atomic i64* @pair acquire, align 8
  %narrow = trunc i64 %seven to i32
  %status = add i32 %five, %narrow
  ret i32 %status
}
