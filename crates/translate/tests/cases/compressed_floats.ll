; from 22 to 20, 19
; returns: 42
target triple = "x86_64-unknown-linux-gnu"

define <2 x float> @compress(<2 x float> %all, <2 x i1> %mask, <2 x float> %rest) noinline {
  %kept = call <2 x float> @llvm.experimental.vector.compress(<2 x float> %all, <2 x i1> %mask, <2 x float> %rest)
  ret <2 x float> %kept
}

define i32 @main() {
  %kept = call <2 x float> @compress(<2 x float> <float 1.0, float 42.0>, <2 x i1> <i1 0, i1 1>, <2 x float> zeroinitializer)
  %first = extractelement <2 x float> %kept, i32 0
  %status = fptosi float %first to i32
  ret i32 %status
}
