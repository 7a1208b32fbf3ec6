; from 22 to 17, 14
; opt: -O1
; returns: 42
; The coroutine hands over to itself a million times, which overflows the stack unless each time is a jump.
target triple = "x86_64-unknown-linux-gnu"

@rounds = internal global i32 0

define ptr @task() presplitcoroutine noinline {
entry:
  %id = call token @llvm.coro.id(i32 16, ptr null, ptr null, ptr null)
  %size = call i64 @llvm.coro.size.i64()
  %memory = call ptr @malloc(i64 %size)
  %frame = call ptr @llvm.coro.begin(token %id, ptr %memory)
  %first = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %first, label %end [i8 0, label %loop i8 1, label %release]
loop:
  %saved = call token @llvm.coro.save(ptr null)
  call void @llvm.coro.await.suspend.handle(ptr null, ptr %frame, ptr @next)
  %again = call i8 @llvm.coro.suspend(token %saved, i1 false)
  switch i8 %again, label %end [i8 0, label %loop i8 1, label %release]
release:
  %used = call ptr @llvm.coro.free(token %id, ptr %frame)
  call void @free(ptr %used)
  br label %end
end:
  call void @llvm.coro.end(ptr null, i1 false, token none)
  ret ptr %frame
}

define internal ptr @next(ptr %awaiter, ptr %frame) alwaysinline {
  %before = load i32, ptr @rounds
  %after = add i32 %before, 1
  store i32 %after, ptr @rounds
  %is_last = icmp eq i32 %after, 1000042
  %noop = call ptr @llvm.coro.noop()
  %next = select i1 %is_last, ptr %noop, ptr %frame
  ret ptr %next
}

define i32 @main() {
  %frame = call ptr @task()
  call void @llvm.coro.resume(ptr %frame)
  %rounds = load i32, ptr @rounds
  %rest = sub i32 %rounds, 1000000
  ret i32 %rest
}

declare ptr @malloc(i64)
declare void @free(ptr)
