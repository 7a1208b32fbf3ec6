; from 22 to 20, 19, 17
; with: convention_i128.c
; returns: 0
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i64 @native_variadic(i32, ...)
declare void @in_registers(i64, i64, double, i128, i128, i64)
declare void @aligned_by_chance(i128, i128, i128, i64, i64, i128)
declare win64cc void @for_windows(i64, i64, i64, i64, i64, i128)
declare ptr @allocate(i128, i128, i64, i128, i64) allocsize(4)

define i128 @last_register(i128 %a, i128 %b, i64 %c, double %d, i128 noundef range(i128 0, -1) %wide, i64 signext %last) {
  %more = zext i64 %last to i128
  %sum = add i128 %wide, %more
  ret i128 %sum
}

define i128 @after_memory(i128 %a, i128 %b, i128 %c, ptr byval([3 x i64]) align 8 %memory, x86_fp80 %long, i64 %small, i128 %wide) {
  ret i128 %wide
}

define i128 @after_floats(i128 %a, i128 %b, i128 %c, <2 x i64> %v, float %f1, float %f2, float %f3, float %f4, float %f5, float %f6, float %f7, float %f8, i128 %wide) {
  ret i128 %wide
}

define i64 @through_native(i128 %wide) {
  %high = call i64 (i32, ...) @native_variadic(i32 4, i64 0, i64 0, i64 0, i64 0, i128 %wide)
  ret i64 %high
}
