; from 22 to 8, 7
; opt: -O2
; returns: 42
target triple = "x86_64-unknown-linux-gnu"

define i32 @answer() willreturn memory(inaccessiblemem: write) {
  ret i32 42
}

define i32 @main() {
  %status = call i32 @answer()
  ret i32 %status
}
