; from 2.9 to 3.0
declare i32 @llvm.eh.selector(i8*, i8*, ...)

define void @far() {
  invoke void @far() to label %done unwind label %b0
done:
  ret void
;* 1100 b$n: br label %b$next
b1100:
  %selector = call i32 (i8*, i8*, ...)* @llvm.eh.selector(i8* null, i8* bitcast (void ()* @far to i8*))
  ret void
}
