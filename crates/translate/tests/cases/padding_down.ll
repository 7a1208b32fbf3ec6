; from 18 to 17
; returns: 42
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%pair = type { i8, i128 }
%outer = type { i128, [2 x %pair], i8 }

@outer = global %outer { i128 1, [2 x %pair] [%pair zeroinitializer, %pair { i8 3, i128 30 }], i8 4 }
@odd = global [2 x i136] [i136 1, i136 5]
@elsewhere = external global i128
@here = global i128 0

define i32 @tag(ptr byval(%pair) %pair) {
  %tag = load i8, ptr %pair, align 1
  %wide = zext i8 %tag to i32
  ret i32 %wide
}

define i32 @main() {
  %copy = alloca [2 x %pair], align 16
  %both = load [2 x %pair], ptr getelementptr (%outer, ptr @outer, i32 0, i32 1), align 16
  store [2 x %pair] %both, ptr %copy, align 16
  %second = getelementptr [2 x %pair], ptr %copy, i32 0, i32 1
  %three = call i32 @tag(ptr byval(%pair) %second)
  %value = getelementptr i8, ptr %copy, i32 48
  %thirty = load i32, ptr %value, align 16
  %four = load i8, ptr getelementptr (i8, ptr @outer, i32 80), align 1
  %five = load i8, ptr getelementptr (i8, ptr @odd, i32 32), align 1
  %nine = add i8 %four, %five
  %wide = zext i8 %nine to i32
  %twelve = add i32 %three, %wide
  %status = add i32 %twelve, %thirty
  ret i32 %status
}
