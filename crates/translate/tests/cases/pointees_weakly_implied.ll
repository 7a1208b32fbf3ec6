; from 22 to 14
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.point = type { double, double }
%struct.label = type { i32, i8 }

@text = constant [3 x i8] c"hi\00"
@numbers = global [4 x i32] zeroinitializer

declare void @release(ptr)
declare void @greet(ptr)
declare void @sort(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

; What takes two kinds of struct takes `void *`, and says nothing of the third.
define void @release_all(ptr %unknown) {
  %point = alloca %struct.point
  %label = alloca %struct.label
  call void @release(ptr %point)
  call void @release(ptr %label)
  call void @release(ptr %unknown)
  ret void
}

define void @copy_from(ptr %unknown, ptr %unaligned) {
  %point = alloca %struct.point
  call void @llvm.memcpy.p0.p0.i64(ptr %point, ptr %unknown, i64 16, i1 false)
  %word = load i64, ptr %unaligned, align 1
  ret void
}

; Arrays are passed as their elements.
define void @pass_arrays() {
  call void @greet(ptr @text)
  call void @sort(ptr @numbers)
  ret void
}
