; from 22 to 14
target triple = "x86_64-unknown-linux-gnu"

@escaping = global ptr @taken

declare void @variadic(i128, i128, i64, i128, ...)
declare void @wider(i64, i64, i64, i256)
declare void @nested(ptr nest, i128, i128, i128)
declare swiftcc void @swift(i128, i128, i64, i128)
declare { i64, i64, i64 } @large_result(i128, i128, i128)
declare { i64, i64 } @small_result(i128, i128, i128)
declare void @before_aggregate(i128, i128, i64, i128, { i8 })
declare { half, half, half } @three()
declare [1 x half] @array()
declare <3 x bfloat> @odd()

define internal void @taken(<1 x half> %lane) {
  ret void
}

define internal void @kept_inside(<1 x half> %lane, ptr %unknown) {
  call void @kept_inside(<1 x half> %lane, ptr %unknown)
  call void %unknown(<1 x half> %lane)
  call void asm "", "r"(half 1.0)
  ret void
}
