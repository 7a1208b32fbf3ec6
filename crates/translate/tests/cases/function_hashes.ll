; from 22 to 17, 16, 14
; returns: 42
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() prefix i32 2 !func_sanitize !0 {
  %hash = load i32, ptr getelementptr (i32, ptr @main, i32 -1)
  %own = load i32, ptr getelementptr (i32, ptr @main, i32 -3)
  %sum = add i32 %hash, %own
  ret i32 %sum
}

!0 = !{i32 -1056584962, i32 40}
