; from 16 to 14
target triple = "x86_64-unknown-linux-gnu"

define preserve_mostcc i32 @exported() {
  ret i32 0
}
