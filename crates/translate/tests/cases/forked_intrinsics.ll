; from 7 to 7, 7 assemble, 12
; A vendor's fork may have more than the release that it claims.
define i32 @most(i32 %x) {
  %most = call i32 @llvm.smax.i32(i32 %x, i32 0)
  ret i32 %most
}

declare i32 @llvm.smax.i32(i32, i32)
