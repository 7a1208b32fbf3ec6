; from 16 to 22, 15, 14
; returns: 42
; The signature starts with a jump over the data.
target triple = "x86_64-unknown-linux-gnu"

@proxy = private constant i32 42

define dso_local i32 @main() !func_sanitize !0 {
  %offset = load i32, ptr getelementptr (i32, ptr @main, i32 1), align 1
  %address = getelementptr i8, ptr @main, i32 %offset
  %type = load i32, ptr %address
  ret i32 %type
}

!0 = !{i32 846595819, ptr @proxy}
