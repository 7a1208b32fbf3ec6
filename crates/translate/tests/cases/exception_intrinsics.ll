; from 2.9 to 2.8, 3.0, 3.7
@int = external constant i8

declare void @may_throw()
declare i32 @personality(...)
declare i8* @llvm.eh.exception()
declare i32 @llvm.eh.selector(i8*, i8*, ...)

define i32 @catch() {
entry:
  invoke void @may_throw() to label %done unwind label %landing
landing:
  %attempt = phi i32 [ 1, %entry ]
  %exception = call i8* @llvm.eh.exception()
  %selector = call i32 (i8*, i8*, ...)* @llvm.eh.selector(i8* %exception, i8* bitcast (i32 (...)* @personality to i8*), i8* @int, i32 2, i8* @int, i32 0)
  %wanted = icmp eq i32 %selector, %attempt
  br i1 %wanted, label %done, label %again
again:
  unwind
done:
  ret i32 0
}
