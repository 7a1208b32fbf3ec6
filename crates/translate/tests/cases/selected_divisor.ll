; from 23 to 20, 19, 11, 5
; returns: 42
; opt: -O2
target triple = "x86_64-unknown-linux-gnu"

define <2 x i32> @selected(<2 x i32> noundef %x, <2 x i1> noundef %mask) noinline {
  %divisor = select <2 x i1> %mask, <2 x i32> <i32 0, i32 2>, <2 x i32> <i32 1, i32 1>
  %quotient = sdiv <2 x i32> %x, %divisor
  ret <2 x i32> %quotient
}

define <2 x i32> @masked(<2 x i32> %x, <2 x i1> %mask) noinline {
  %remainder = call <2 x i32> @llvm.masked.urem.v2i32(<2 x i32> %x, <2 x i32> <i32 poison, i32 48>, <2 x i1> %mask)
  ret <2 x i32> %remainder
}

define i32 @main() {
  %half = call <2 x i32> @selected(<2 x i32> <i32 7, i32 180>, <2 x i1> <i1 false, i1 true>)
  %rest = call <2 x i32> @masked(<2 x i32> %half, <2 x i1> <i1 false, i1 true>)
  %status = extractelement <2 x i32> %rest, i32 1
  ret i32 %status
}
