; from 22 to 21, 19, 17
; opt: -O1
; returns: 1
; It suspends twice, and counts how often it is in its ramp as it leaves.
target triple = "x86_64-unknown-linux-gnu"

@count = internal global i32 0

define ptr @task() presplitcoroutine noinline {
entry:
  %id = call token @llvm.coro.id(i32 16, ptr null, ptr null, ptr null)
  %size = call i64 @llvm.coro.size.i64()
  %memory = call ptr @malloc(i64 %size)
  %frame = call ptr @llvm.coro.begin(token %id, ptr %memory)
  %first = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %first, label %leave [i8 0, label %resumed]
resumed:
  call i8 @llvm.coro.suspend(token none, i1 true)
  br label %leave
leave:
  %is_in_ramp = call i1 @llvm.coro.is_in_ramp()
  %step = zext i1 %is_in_ramp to i32
  atomicrmw add ptr @count, i32 %step seq_cst
  call void @llvm.coro.end(ptr null, i1 false, token none)
  ret ptr %frame
}

define i32 @main() {
  %frame = call ptr @task()
  call void @llvm.coro.resume(ptr %frame)
  %count = load i32, ptr @count
  ret i32 %count
}

declare ptr @malloc(i64)
