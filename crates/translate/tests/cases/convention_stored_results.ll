; from 22 to 11, 9
; returns: 42
target triple = "x86_64-unknown-linux-gnu"

define <{ i8, <4 x i32>, i64, i64, i64 }> @packed() noinline {
  ret <{ i8, <4 x i32>, i64, i64, i64 }> <{ i8 1, <4 x i32> <i32 0, i32 40, i32 0, i32 0>, i64 1, i64 2, i64 3 }>
}

define internal <2 x i65> @odd({ i64, i128, i128, i128 } %unbridged) noinline {
  ret <2 x i65> <i65 1, i65 2>
}

define <{ i8, <4 x i32> }> @in_registers() {
  ret <{ i8, <4 x i32> }> zeroinitializer
}

define i32 @main() {
  %packed = call <{ i8, <4 x i32>, i64, i64, i64 }> @packed()
  %vector = extractvalue <{ i8, <4 x i32>, i64, i64, i64 }> %packed, 1
  %forty = extractelement <4 x i32> %vector, i32 1
  %odd = call <2 x i65> @odd({ i64, i128, i128, i128 } zeroinitializer)
  %wide = extractelement <2 x i65> %odd, i32 1
  %two = trunc i65 %wide to i32
  %status = add i32 %forty, %two
  ret i32 %status
}
