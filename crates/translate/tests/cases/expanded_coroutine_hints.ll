; from 23 to 14
define void @dead(ptr %frame) {
  call void @llvm.coro.dead(ptr %frame)
  ret void
}
