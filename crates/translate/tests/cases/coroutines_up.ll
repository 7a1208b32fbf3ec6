; from 11 to 14, 17, 22
; opt: -O1
; returns: 7
target triple = "x86_64-unknown-linux-gnu"

define i8* @task(i32* %out) {
entry:
  %id = call token @llvm.coro.id(i32 0, i8* null, i8* null, i8* null)
  %size = call i64 @llvm.coro.size.i64()
  %memory = call i8* @malloc(i64 %size)
  %frame = call i8* @llvm.coro.begin(token %id, i8* %memory)
  %first = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %first, label %end [i8 0, label %resumed]
resumed:
  store i32 7, i32* %out
  %last = call i8 @llvm.coro.suspend(token none, i1 true)
  br label %end
end:
  %was_resumed = call i1 @llvm.coro.end(i8* null, i1 false)
  ret i8* %frame
}

define i32 @main() {
  %result = alloca i32
  %frame = call i8* @task(i32* %result)
  store i32 1, i32* %result
  call void @llvm.coro.resume(i8* %frame)
  %status = load i32, i32* %result
  ret i32 %status
}

declare i8* @malloc(i64)
declare token @llvm.coro.id(i32, i8*, i8*, i8*)
declare i64 @llvm.coro.size.i64()
declare i8* @llvm.coro.begin(token, i8*)
declare i8 @llvm.coro.suspend(token, i1)
declare i1 @llvm.coro.end(i8*, i1)
declare void @llvm.coro.resume(i8*)
