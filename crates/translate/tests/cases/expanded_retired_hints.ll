; from 13 to 14, 9
target triple = "x86_64-unknown-linux-gnu"

define i32 @copy(i8* %original, i8* %copy) {
  %is_needed = call i1 @llvm.coro.param(i8* %original, i8* %copy)
  %mode = call i32 @llvm.flt.rounds()
  %result = select i1 %is_needed, i32 %mode, i32 0
  ret i32 %result
}

declare i1 @llvm.coro.param(i8*, i8*)
declare i32 @llvm.flt.rounds()
