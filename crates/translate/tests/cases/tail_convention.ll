; from 22 to 13, 12, 11, 9
; returns: 7
; llc: -O0
target triple = "x86_64-unknown-linux-gnu"

; Without tail calls this would overflow the stack.
define tailcc i32 @down(i32 %left, i32 %step) {
  %done = icmp eq i32 %left, 0
  br i1 %done, label %end, label %again
again:
  %rest = sub i32 %left, %step
  %result = musttail call tailcc i32 @next(i32 %rest)
  ret i32 %result
end:
  ret i32 7
}

define tailcc i32 @next(i32 %left) {
  %result = musttail call tailcc i32 @down(i32 %left, i32 1)
  ret i32 %result
}

define i32 @same(i32 %x) {
  %result = musttail call i32 @same(i32 %x)
  ret i32 %result
}

define i32 @main() {
  %status = call tailcc i32 @next(i32 10000000)
  ret i32 %status
}
