; from 14 to 4, 3.9
; returns: 9
; llc: -O0
target triple = "x86_64-unknown-linux-gnu"

define i12 @square(i12 %a) noinline {
  %one = insertelement <3 x i12> undef, i12 %a, i32 0
  %two = insertelement <3 x i12> %one, i12 %a, i32 1
  %all = insertelement <3 x i12> %two, i12 %a, i32 2
  %small = ashr <3 x i12> %all, <i12 7, i12 7, i12 7>
  %wide = sext <3 x i12> %small to <3 x i32>
  %product = mul <3 x i32> %wide, %wide
  %scaled = ashr <3 x i32> %product, <i32 4, i32 4, i32 4>
  %narrow = trunc <3 x i32> %scaled to <3 x i12>
  %lane = extractelement <3 x i12> %narrow, i32 1
  ret i12 %lane
}

define <3 x i8> @scaled(<3 x i8> %bytes) {
  %product = call <3 x i8> @llvm.umul.fix.sat.v3i8(<3 x i8> %bytes, <3 x i8> <i8 1, i8 -58, i8 -66>, i32 3)
  ret <3 x i8> %product
}

declare <3 x i8> @llvm.umul.fix.sat.v3i8(<3 x i8>, <3 x i8>, i32)

define i32 @main() {
  %square = call i12 @square(i12 1536)
  %status = zext i12 %square to i32
  ret i32 %status
}
