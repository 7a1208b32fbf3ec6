; from 22 to 22, 21
; shows: +64]
target datalayout = "e-i64:64-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define i32 @last(ptr %record) {
  %at = getelementptr { i8, i256, i32 }, ptr %record, i32 0, i32 2
  %last = load i32, ptr %at, align 4
  ret i32 %last
}
