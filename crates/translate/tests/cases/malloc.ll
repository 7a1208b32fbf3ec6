; from 2.7 to 3.0, 14
; returns: 9
define i32 @main() {
  %one = malloc i32
  store i32 100, i32* %one
  %count = load i32* %one
  %many = malloc i32, i32 %count
  %last = getelementptr i32* %many, i32 99
  store i32 9, i32* %last
  %status = load i32* %last
  free i32* %many
  free i32* %one
  ret i32 %status
}
