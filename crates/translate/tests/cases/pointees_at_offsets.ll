; from 23 to 14
; returns: 21
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.row = type { i16, [3 x i32], double }

@rows = global [2 x %struct.row] [%struct.row { i16 1, [3 x i32] [i32 2, i32 3, i32 4], double 0.0 },
                                  %struct.row { i16 5, [3 x i32] [i32 6, i32 7, i32 8], double 0.0 }]

; The stride is no element type.
define float @element(ptr %values, i64 %index) {
  %place = getelementptr inbounds [4 x i8], ptr %values, i64 %index
  %value = load float, ptr %place, align 4
  ret float %value
}

define i32 @main() {
  %row = getelementptr %struct.row, ptr @rows, i64 1
  ; None of these may become inbounds.
  %member = getelementptr i8, ptr %row, i64 8
  %seven = load i32, ptr %member, align 4
  %between = getelementptr i8, ptr %row, i64 2
  %padding = load volatile i8, ptr %between, align 1
  ; The step back would pass the address that is reached.
  %before = getelementptr inbounds i8, ptr %row, i64 -12
  %four = load i32, ptr %before, align 4
  %cells = getelementptr inbounds i8, ptr %row, i64 4
  %index = sub i32 %four, 2
  %cell = getelementptr inbounds [4 x i8], ptr %cells, i32 %index
  %eight = load i32, ptr %cell, align 4
  %two = load i32, ptr getelementptr inbounds (i8, ptr @rows, i64 4), align 4
  %first = add i32 %seven, %four
  %second = add i32 %eight, %two
  %sum = add i32 %first, %second
  ret i32 %sum
}
