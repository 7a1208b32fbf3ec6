; from 14 to 11
declare void @effect()

define void @promised() mustprogress {
entry:
  br label %loop
loop:
  br label %loop
}

define void @loops(i32 %n, i8* %start, i8* %end, {}* %empty, i1 %more) {
entry:
  br label %marked
marked:
  br i1 %more, label %marked, label %unmarked, !llvm.loop !0
unmarked:
  br i1 %more, label %unmarked, label %counted, !llvm.loop !2
counted:
  %a = phi i32 [ 0, %unmarked ], [ %a1, %latch ]
  %a0 = icmp slt i32 %a, %n
  br i1 %a0, label %latch, label %walked
latch:
  %a1 = add nsw i32 %a, 1
  br label %counted
walked:
  %b = phi i8* [ %start, %counted ], [ %b1, %walked ]
  %b1 = getelementptr inbounds i8, i8* %b, i64 1
  %b0 = icmp ne i8* %b1, %end
  br i1 %b0, label %walked, label %wraps
wraps:
  %c = phi i8* [ %start, %walked ], [ %c1, %wraps ]
  %c1 = getelementptr i8, i8* %c, i64 2
  %c0 = icmp ne i8* %c1, %end
  br i1 %c0, label %wraps, label %still
still:
  %d = phi i32 [ 0, %wraps ], [ %d1, %still ]
  %d1 = add nuw i32 %d, 0
  %d0 = icmp ne i32 %d1, %n
  br i1 %d0, label %still, label %untested
untested:
  %e = phi i32 [ 0, %still ], [ %e1, %untested ]
  %e1 = add nuw i32 %e, 1
  %e0 = icmp ne i32 %n, 0
  br i1 %e0, label %untested, label %unrelated
unrelated:
  %f = phi i32 [ 0, %untested ], [ %f1, %unrelated ]
  %f1 = add nuw i32 %n, 1
  %f0 = icmp ne i32 %f, 9
  br i1 %f0, label %unrelated, label %sizeless
sizeless:
  %g = phi {}* [ %empty, %unrelated ], [ %g1, %sizeless ]
  %g1 = getelementptr inbounds {}, {}* %g, i64 1
  %g0 = icmp ne {}* %g1, null
  br i1 %g0, label %sizeless, label %round
round:
  %h = phi i32 [ 0, %sizeless ], [ %h1, %round ]
  %h1 = add i32 %h, 3
  %h0 = icmp eq i32 %d1, %h1
  br i1 %h0, label %down, label %round
down:
  %i = phi i32 [ %n, %round ], [ %i1, %down ]
  %i1 = add i32 %i, -1
  %i0 = icmp ne i32 %i, 0
  br i1 %i0, label %down, label %chases
chases:
  %j = phi i32 [ 0, %down ], [ %j1, %chases ]
  %j1 = add i32 %j, 1
  %j0 = icmp ne i32 %j1, %j
  br i1 %j0, label %chases, label %stays
stays:
  %k = phi i32 [ 0, %chases ], [ %k1, %stays ]
  %k1 = add i32 %k, 1
  %k0 = icmp eq i32 %k1, %n
  br i1 %k0, label %stays, label %flips
flips:
  %l = phi i32 [ 0, %stays ], [ %l1, %flips ]
  %l1 = xor i32 %l, 1
  %l0 = icmp ne i32 %l1, %n
  br i1 %l0, label %flips, label %calls
calls:
  call void @effect()
  br i1 %more, label %calls, label %polls
polls:
  %m = load volatile i8, i8* %start
  br i1 %more, label %polls, label %stores
stores:
  store i8 0, i8* %start
  br i1 %more, label %stores, label %done
done:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
!2 = distinct !{!2}
