; from 22 to 12, 11, 5
; opt: -O2
; shows: spin
target triple = "x86_64-unknown-linux-gnu"

define internal void @spin(i32 %start) noinline nounwind {
entry:
  br label %loop
loop:
  %i = phi i32 [ %start, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %ends = icmp eq i32 %next, 0
  br i1 %ends, label %done, label %loop
done:
  ret void
}

define void @hang(i32 %start) {
  call void @spin(i32 %start)
  ret void
}
