; from 23 to 22
; returns: 42
target triple = "x86_64-unknown-linux-gnu"

@bits = global i4 6

define i32 @main() {
  %bits = load volatile i4, ptr @bits
  %spread = call i4 @llvm.pdep.i4(i4 %bits, i4 13)
  %packed = call i4 @llvm.pext.i4(i4 %spread, i4 10)
  %two = zext i4 %packed to i32
  %divisors = insertelement <2 x i32> zeroinitializer, i32 %two, i32 0
  %a = call <2 x i32> @llvm.masked.sdiv.v2i32(<2 x i32> splat (i32 -81), <2 x i32> %divisors, <2 x i1> <i1 1, i1 0>)
  %b = call <2 x i32> @llvm.masked.udiv.v2i32(<2 x i32> splat (i32 4), <2 x i32> %divisors, <2 x i1> <i1 1, i1 0>)
  %c = call <2 x i32> @llvm.masked.srem.v2i32(<2 x i32> splat (i32 -3), <2 x i32> %divisors, <2 x i1> <i1 1, i1 0>)
  %d = call <2 x i32> @llvm.masked.urem.v2i32(<2 x i32> splat (i32 -3), <2 x i32> %divisors, <2 x i1> <i1 1, i1 0>)
  %e = sub <2 x i32> %b, %a
  %f = add <2 x i32> %c, %d
  %g = add <2 x i32> %e, %f
  %status = extractelement <2 x i32> %g, i32 0
  ret i32 %status
}
