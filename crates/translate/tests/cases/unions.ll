; from 2.7 to 2.8, 14
; returns: 10
target datalayout = "e-p:64:64:64-i64:64:64"
%either = type union { i16, double, [2 x i8] }

@value = global %either { i16 2567 }
@empty = global %either zeroinitializer

define i32 @main() {
  %high = getelementptr %either* @value, i32 0, i32 2, i32 1
  %byte = load i8* %high
  %zero = load i8* getelementptr (%either* @empty, i32 0, i32 2, i32 1)
  %sum = add i8 %byte, %zero
  %status = zext i8 %sum to i32
  ret i32 %status
}
