; from 14 to 15, 22
; returns: 23
@a = global i32 0
@b = extern_weak global i32

declare void @llvm.assume(i1)
declare i32 @__gxx_personality_v0(...)

define i32 @one(i32 %x) {
  ret i32 1
}

define i32 @main() personality i32 (...)* @__gxx_personality_v0 {
entry:
  %lane = extractelement <2 x i32> <i32 zext (i1 icmp eq (i32* @b, i32* null) to i32), i32 0>, i32 0
  %member = extractvalue { i8, i32 } { i8 0, i32 select (i1 icmp eq (i32* @b, i32* null), i32 2, i32 9) }, 1
  %picked = select i1 icmp eq (i32* @b, i32* null), i32 shl (i32 zext (i1 icmp eq (i32* @b, i32* null) to i32), i32 2), i32 0
  call void @llvm.assume(i1 true) [ "ignore"(i1 icmp eq (i32* @b, i32* null)) ]
  %unused = invoke i32 @one(i32 0) to label %join unwind label %landing
landing:
  %way = phi i1 [ icmp ne (i32* @b, i32* null), %entry ]
  %exception = landingpad { i8*, i32 } cleanup
  br label %join
join:
  %last = phi i32 [ select (i1 icmp eq (i32* @b, i32* null), i32 16, i32 0), %entry ], [ 0, %landing ]
  %first = add i32 %lane, %member
  %second = add i32 %first, %picked
  %status = add i32 %second, %last
  ret i32 %status
}
