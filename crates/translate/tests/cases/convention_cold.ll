; from 22 to 22, 21, 17
; returns: 42
target triple = "x86_64-unknown-linux-gnu"

define coldcc i32 @inner() noinline {
  ret i32 0
}

define coldcc i32 @outer() noinline {
  %result = call coldcc i32 @inner()
  ret i32 %result
}

define i32 @main() {
  %before = call i32 asm sideeffect "movl $$42, $0; movl $$7, %eax", "={cx},~{ax}"()
  call coldcc i32 @outer()
  %after = call i32 asm sideeffect "", "={cx},0"(i32 %before)
  ret i32 %after
}
