; from 14 to 10, 9
; with: convention_short_vectors.c
; returns: 0
target triple = "x86_64-unknown-linux-gnu"

@table = global [2 x i8*] [i8* bitcast (<2 x i32> (<2 x i32>)* @swap to i8*), i8* blockaddress(@swap, %out)]

declare void @full(<4 x i32>, <8 x i1>)

define <2 x i32> @swap(<2 x i32> %lanes) {
  %swapped = shufflevector <2 x i32> %lanes, <2 x i32> undef, <2 x i32> <i32 1, i32 0>
  br label %out
out:
  ret <2 x i32> %swapped
}

define <2 x i32> @twice(<2 x i32> %lanes) {
  %swapped = call <2 x i32> @swap(<2 x i32> %lanes)
  %sum = add <2 x i32> %swapped, %swapped
  ret <2 x i32> %sum
}
