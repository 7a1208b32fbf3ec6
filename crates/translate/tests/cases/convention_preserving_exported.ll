; from 17 to 16
target triple = "x86_64-unknown-linux-gnu"

define internal preserve_mostcc ptr @escaping() {
  ret ptr @escaping
}

define internal preserve_mostcc i32 @last() {
  ret i32 0
}

define internal preserve_mostcc i32 @forwarding() {
  %result = musttail call preserve_mostcc i32 @last()
  ret i32 %result
}

define preserve_mostcc i32 @exported() {
  ret i32 0
}
