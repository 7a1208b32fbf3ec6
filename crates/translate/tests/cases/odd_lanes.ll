; from 22 to 11, 9, 5
; returns: 42
target triple = "x86_64-unknown-linux-gnu"

@bytes = global [16 x i8] zeroinitializer
@number = global i24 42

define i32 @main() {
  %number = load volatile i24, ptr @number
  %lanes = insertelement <4 x i24> zeroinitializer, i24 %number, i32 3
  store volatile <4 x i24> %lanes, ptr @bytes, align 1
  %byte = load volatile i8, ptr getelementptr (i8, ptr @bytes, i64 9)
  %status = zext i8 %byte to i32
  ret i32 %status
}
