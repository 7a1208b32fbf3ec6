; from 10 to 11, 9
; shows: (r1 + 24)
target triple = "bpfel"

define i32 @last({ i8, i128, i32 }* %record) {
  %at = getelementptr { i8, i128, i32 }, { i8, i128, i32 }* %record, i32 0, i32 2
  %last = load i32, i32* %at, align 4
  ret i32 %last
}

define i64 @wide(i64* %at) {
  %wide = load i64, i64* %at
  ret i64 %wide
}
