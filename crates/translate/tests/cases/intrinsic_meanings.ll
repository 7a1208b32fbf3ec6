; from 11 to 11, 12, 17, 18, 21, 22
; returns: 7
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() {
  %upto = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32 5, i32 7)
  %bits = bitcast <4 x i1> %upto to i4
  %status = zext i4 %bits to i32
  ret i32 %status
}

define void @others(i8* %p, i1 %holds) {
  call void @llvm.lifetime.start.p0i8(i64 1, i8* %p)
  call void @llvm.assume(i1 %holds) [ "align"(i8* %p, i64 16) ]
  call void @llvm.assume(i1 true) [ "nonnull"(i8* %p) ]
  call void @llvm.assume(i1 %holds)
  %whole = call i8* @llvm.ptrmask.p0i8.i64(i8* %p, i64 -16)
  %low = call i8* @llvm.ptrmask.p0i8.i32(i8* %p, i32 -16)
  ret void
}

declare <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32, i32)
declare void @llvm.lifetime.start.p0i8(i64, i8*)
declare void @llvm.assume(i1)
declare i8* @llvm.ptrmask.p0i8.i64(i8*, i64)
declare i8* @llvm.ptrmask.p0i8.i32(i8*, i32)
