; from 23 to 22, 19
declare nofpclass(nan) { float, float } @a(float nofpclass(nan), i32 range(i32 0, 2), ptr dead_on_return, ptr dead_on_return(4))

declare void @varargs(...)

define void @b(ptr %p) {
  call void (...) @varargs(ptr align 4 %p)
  ret void
}
