; from 14 to 4, 3.9
define i1 @is_done(i8* %frame) {
  %done = call i1 @llvm.coro.done(i8* %frame)
  ret i1 %done
}

declare i1 @llvm.coro.done(i8*)
