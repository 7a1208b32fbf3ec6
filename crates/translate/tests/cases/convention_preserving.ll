; from 17 to 18, 16, 14
; returns: 42
target triple = "x86_64-unknown-linux-gnu"

declare preserve_mostcc i32 @elsewhere()

define preserve_mostcc void @no_result() {
  ret void
}

define internal preserve_allcc i32 @next(i32 %x) noinline {
  %next = add i32 %x, 1
  ret i32 %next
}

define i32 @main() {
  call preserve_mostcc void @no_result()
  %status = call preserve_allcc i32 @next(i32 41)
  ret i32 %status
}
