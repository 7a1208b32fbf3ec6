; from 22 to 22 llvm.*
; edges: i16 as i8 i64
target triple = "x86_64-unknown-linux-gnu"
define i16 @try.vector.reduce.add(<2 x i16> %a) { %r = call i16 @llvm.vector.reduce.add(<2 x i16> %a) ret i16 %r }
define i16 @try.vector.reduce.mul(<2 x i16> %a) { %r = call i16 @llvm.vector.reduce.mul(<2 x i16> %a) ret i16 %r }
define i16 @try.vector.reduce.and(<2 x i16> %a) { %r = call i16 @llvm.vector.reduce.and(<2 x i16> %a) ret i16 %r }
define i16 @try.vector.reduce.or(<2 x i16> %a) { %r = call i16 @llvm.vector.reduce.or(<2 x i16> %a) ret i16 %r }
define i16 @try.vector.reduce.xor(<2 x i16> %a) { %r = call i16 @llvm.vector.reduce.xor(<2 x i16> %a) ret i16 %r }
define i16 @try.vector.reduce.smax(<2 x i16> %a) { %r = call i16 @llvm.vector.reduce.smax(<2 x i16> %a) ret i16 %r }
define i16 @try.vector.reduce.smin(<2 x i16> %a) { %r = call i16 @llvm.vector.reduce.smin(<2 x i16> %a) ret i16 %r }
define i16 @try.vector.reduce.umax(<2 x i16> %a) { %r = call i16 @llvm.vector.reduce.umax(<2 x i16> %a) ret i16 %r }
define i16 @try.vector.reduce.umin(<2 x i16> %a) { %r = call i16 @llvm.vector.reduce.umin(<2 x i16> %a) ret i16 %r }
define float @try.vector.reduce.fadd(float %a, <2 x float> %b) { %r = call float @llvm.vector.reduce.fadd(float %a, <2 x float> %b) ret float %r }
define float @try.vector.reduce.fmul(float %a, <2 x float> %b) { %r = call float @llvm.vector.reduce.fmul(float %a, <2 x float> %b) ret float %r }
define float @try.vector.reduce.fmaximum(<2 x float> %a) { %r = call float @llvm.vector.reduce.fmaximum(<2 x float> %a) ret float %r }
define float @try.vector.reduce.fminimum(<2 x float> %a) { %r = call float @llvm.vector.reduce.fminimum(<2 x float> %a) ret float %r }
define float @try.vector.reduce.fmax(<2 x float> %a) {
  %v = call float @llvm.vector.reduce.fmax(<2 x float> %a)
  %r = fadd float %v, zeroinitializer
  ret float %r
}
define float @try.vector.reduce.fmin(<2 x float> %a) {
  %v = call float @llvm.vector.reduce.fmin(<2 x float> %a)
  %r = fadd float %v, zeroinitializer
  ret float %r
}
define <4 x i16> @try.vector.reverse(<4 x i16> %a) { %r = call <4 x i16> @llvm.vector.reverse(<4 x i16> %a) ret <4 x i16> %r }
define <4 x i16> @try.vector.splice.left(<4 x i16> %a, <4 x i16> %b) { %r = call <4 x i16> @llvm.vector.splice.left(<4 x i16> %a, <4 x i16> %b, i32 1) ret <4 x i16> %r }
define <4 x i16> @try.vector.splice.right(<4 x i16> %a, <4 x i16> %b) {
  %r = call <4 x i16> @llvm.vector.splice.right(<4 x i16> %a, <4 x i16> %b, i32 1)
  ret <4 x i16> %r
}
define <2 x i16> @try.vector.extract(<4 x i16> %a) { %r = call <2 x i16> @llvm.vector.extract(<4 x i16> %a, i64 2) ret <2 x i16> %r }
define <4 x i16> @try.vector.insert(<4 x i16> %a, <2 x i16> %b) { %r = call <4 x i16> @llvm.vector.insert(<4 x i16> %a, <2 x i16> %b, i64 2) ret <4 x i16> %r }
define <4 x i16> @try.stepvector() { %r = call <4 x i16> @llvm.stepvector() ret <4 x i16> %r }
define i32 @try.experimental.cttz.elts(<4 x i1> %a) { %r = call i32 @llvm.experimental.cttz.elts(<4 x i1> %a, i1 0) ret i32 %r }
define i16 @try.experimental.vector.extract.last.active(<2 x i16> %a, <2 x i1> %b, i16 %c) {
  %r = call i16 @llvm.experimental.vector.extract.last.active(<2 x i16> %a, <2 x i1> %b, i16 %c)
  ret i16 %r
}
define <2 x i16> @try.experimental.vector.compress(<2 x i16> %a, <2 x i1> %b, <2 x i16> %c) {
  %r = call <2 x i16> @llvm.experimental.vector.compress(<2 x i16> %a, <2 x i1> %b, <2 x i16> %c)
  ret <2 x i16> %r
}
define <4 x i16> @try.vector.interleave2(<2 x i16> %a, <2 x i16> %b) { %r = call <4 x i16> @llvm.vector.interleave2(<2 x i16> %a, <2 x i16> %b) ret <4 x i16> %r }
define {<2 x i16>, <2 x i16>} @try.vector.deinterleave2(<4 x i16> %a) {
  %r = call {<2 x i16>, <2 x i16>} @llvm.vector.deinterleave2(<4 x i16> %a)
  ret {<2 x i16>, <2 x i16>} %r
}
define <4 x i1> @try.get.active.lane.mask(i16 %a, i16 %b) {
  %x = and i16 %a, 7
  %y = and i16 %b, 7
  %n = add i16 %y, 1
  %r = call <4 x i1> @llvm.get.active.lane.mask(i16 %x, i16 %n)
  ret <4 x i1> %r
}

; Which lane gets which summand is open.
define i32 @try.vector.partial.reduce.add(<4 x i32> %a, <8 x i32> %b) {
  %v = call <4 x i32> @llvm.vector.partial.reduce.add(<4 x i32> %a, <8 x i32> %b)
  %r = call i32 @llvm.vector.reduce.add(<4 x i32> %v)
  ret i32 %r
}
