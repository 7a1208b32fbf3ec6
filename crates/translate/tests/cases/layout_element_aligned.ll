; from 23 to 23, 22
target datalayout = "e-ve-i64:64"

define i32 @last(ptr %record) {
  %at = getelementptr { i8, <2 x i32>, i32 }, ptr %record, i32 0, i32 2
  %last = load i32, ptr %at, align 4
  ret i32 %last
}
