; from 22 to 21, 17, 14, 13, 6
; The older releases split coroutines only when asked, so this one is checked to be valid. `coroutines_run` runs.
target triple = "x86_64-unknown-linux-gnu"

define void @task(i32 %n) presplitcoroutine personality ptr @personality {
entry:
  %parameter = alloca i32, !coro.outside.frame !0
  %awaiter = alloca i8, align 32
  store i32 %n, ptr %parameter
  %id = call token @llvm.coro.id(i32 16, ptr null, ptr null, ptr null)
  %size = call i64 @llvm.coro.size.i64()
  %alignment = call i64 @llvm.coro.align.i64()
  %memory = call ptr @aligned_alloc(i64 %alignment, i64 %size)
  %frame = call ptr @llvm.coro.begin(token %id, ptr %memory)
  %saved = call token @llvm.coro.save(ptr null)
  invoke void @llvm.coro.await.suspend.handle(ptr %awaiter, ptr %frame, ptr @next) to label %suspend unwind label %pad
suspend:
  call i8 @llvm.coro.suspend(token %saved, i1 true)
  call void @llvm.coro.end(ptr null, i1 false, token none)
  ret void
pad:
  %exception = landingpad { ptr, i32 } cleanup
  call void @llvm.coro.end(ptr null, i1 true, token none)
  %is_in_ramp = call i1 @llvm.coro.is_in_ramp()
  br i1 %is_in_ramp, label %release, label %leave
release:
  call void @free(ptr %frame)
  br label %leave
leave:
  resume { ptr, i32 } %exception
}

define internal ptr @next(ptr %awaiter, ptr %frame) alwaysinline {
  %noop = call ptr @llvm.coro.noop()
  ret ptr %noop
}

declare ptr @aligned_alloc(i64, i64)
declare void @free(ptr)
declare i32 @personality(...)

!0 = !{}
