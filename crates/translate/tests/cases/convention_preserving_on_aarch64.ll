; from 17 to 16
target triple = "aarch64-unknown-linux-gnu"

define preserve_allcc void @all() {
  ret void
}

define preserve_mostcc i32 @most() {
  ret i32 0
}
