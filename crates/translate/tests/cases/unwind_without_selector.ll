; from 2.9 to 3.7
declare void @may_throw()

define i32 @pass_on() {
entry:
  invoke void @may_throw() to label %join unwind label %join
join:
  %way = phi i32 [ 1, %entry ], [ 1, %entry ]
  unwind
}
