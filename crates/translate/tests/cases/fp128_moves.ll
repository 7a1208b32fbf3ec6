; from 22 to 10, 9, 6, 4
; returns: 42
target triple = "x86_64-unknown-linux-gnu"

%packed = type <{ i8, fp128 }>
@packed = global %packed <{ i8 0, fp128 0xL00000000000000004004500000000000 }>, align 16
@copy = global %packed zeroinitializer, align 16
@index = global i32 1

define i1 @is_nan(<2 x fp128> %a, fp128 %x) {
  %b = insertelement <2 x fp128> zeroinitializer, fp128 %x, i32 1
  %picked = shufflevector <2 x fp128> %b, <2 x fp128> %a, <1 x i32> <i32 1>
  %lane = extractelement <1 x fp128> %picked, i32 0
  %is_nan = fcmp uno fp128 %lane, %lane
  ret i1 %is_nan
}

define i32 @main() {
  %whole = load volatile %packed, ptr @packed
  store volatile %packed %whole, ptr @copy
  %unaligned = load volatile fp128, ptr getelementptr (%packed, ptr @copy, i32 0, i32 1), align 1
  %index = load volatile i32, ptr @index
  %pair = insertelement <2 x fp128> zeroinitializer, fp128 %unaligned, i32 %index
  %words = bitcast <2 x fp128> %pair to <4 x i64>
  %high = shufflevector <4 x i64> %words, <4 x i64> poison, <2 x i32> <i32 2, i32 3>
  %number = bitcast <2 x i64> %high to fp128
  %status = fptosi fp128 %number to i32
  ret i32 %status
}
