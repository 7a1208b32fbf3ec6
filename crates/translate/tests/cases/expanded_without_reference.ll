; from 22 to 22 llvm.*
; LLVM 22 cannot compile these for x86, or leaves their results open.
target triple = "x86_64-unknown-linux-gnu"
define void @all(<2 x float> %x, <2 x i1> %m, i32 %n, <1 x i8> %b, float %f) {
  call <2 x float> @llvm.vp.ceil(<2 x float> %x, <2 x i1> %m, i32 %n)
  call <2 x float> @llvm.vp.floor(<2 x float> %x, <2 x i1> %m, i32 %n)
  call <2 x float> @llvm.vp.rint(<2 x float> %x, <2 x i1> %m, i32 %n)
  call <2 x float> @llvm.vp.nearbyint(<2 x float> %x, <2 x i1> %m, i32 %n)
  call <2 x float> @llvm.vp.round(<2 x float> %x, <2 x i1> %m, i32 %n)
  call <2 x float> @llvm.vp.roundeven(<2 x float> %x, <2 x i1> %m, i32 %n)
  call <2 x float> @llvm.vp.roundtozero(<2 x float> %x, <2 x i1> %m, i32 %n)
  call <2 x i64> @llvm.vp.lrint(<2 x float> %x, <2 x i1> %m, i32 %n)
  call <2 x i64> @llvm.vp.llrint(<2 x float> %x, <2 x i1> %m, i32 %n)
  call <2 x i1> @llvm.vp.is.fpclass(<2 x float> %x, i32 3, <2 x i1> %m, i32 %n)
  call <2 x float> @llvm.vp.select(<2 x i1> %m, <2 x float> %x, <2 x float> zeroinitializer, i32 %n)
  call float @llvm.vp.reduce.fmax(float %f, <2 x float> %x, <2 x i1> %m, i32 %n)
  call float @llvm.vp.reduce.fmin(float %f, <2 x float> %x, <2 x i1> %m, i32 %n)
  call float @llvm.vp.reduce.fmaximum(float %f, <2 x float> %x, <2 x i1> %m, i32 %n)
  call float @llvm.vp.reduce.fminimum(float %f, <2 x float> %x, <2 x i1> %m, i32 %n)
  call <2 x float> @llvm.vector.partial.reduce.fadd(<2 x float> %x, <4 x float> zeroinitializer)
  %woven3 = call <3 x i8> @llvm.vector.interleave3(<1 x i8> %b, <1 x i8> zeroinitializer, <1 x i8> %b)
  call {<1 x i8>, <1 x i8>, <1 x i8>} @llvm.vector.deinterleave3(<3 x i8> %woven3)
  %woven4 = call <4 x i8> @llvm.vector.interleave4(<1 x i8> %b, <1 x i8> %b, <1 x i8> %b, <1 x i8> %b)
  call {<1 x i8>, <1 x i8>, <1 x i8>, <1 x i8>} @llvm.vector.deinterleave4(<4 x i8> %woven4)
  %woven5 = call <5 x i8> @llvm.vector.interleave5(<1 x i8> %b, <1 x i8> %b, <1 x i8> %b, <1 x i8> %b, <1 x i8> %b)
  call {<1 x i8>, <1 x i8>, <1 x i8>, <1 x i8>, <1 x i8>} @llvm.vector.deinterleave5(<5 x i8> %woven5)
  %woven6 = call <6 x i8> @llvm.vector.interleave6(<1 x i8> %b, <1 x i8> %b, <1 x i8> %b, <1 x i8> %b, <1 x i8> %b, <1 x i8> %b)
  call {<1 x i8>, <1 x i8>, <1 x i8>, <1 x i8>, <1 x i8>, <1 x i8>} @llvm.vector.deinterleave6(<6 x i8> %woven6)
  %woven7 = call <7 x i8> @llvm.vector.interleave7(<1 x i8> %b, <1 x i8> %b, <1 x i8> %b, <1 x i8> %b, <1 x i8> %b, <1 x i8> %b, <1 x i8> %b)
  call {<1 x i8>, <1 x i8>, <1 x i8>, <1 x i8>, <1 x i8>, <1 x i8>, <1 x i8>} @llvm.vector.deinterleave7(<7 x i8> %woven7)
  %woven8 = call <8 x i8> @llvm.vector.interleave8(<1 x i8> %b, <1 x i8> %b, <1 x i8> %b, <1 x i8> %b, <1 x i8> %b, <1 x i8> %b, <1 x i8> %b, <1 x i8> %b)
  call {<1 x i8>, <1 x i8>, <1 x i8>, <1 x i8>, <1 x i8>, <1 x i8>, <1 x i8>, <1 x i8>} @llvm.vector.deinterleave8(<8 x i8> %woven8)
  ret void
}

define <2 x float> @vp.copysign(<2 x float> %a, <2 x float> %b) {
  %r = call <2 x float> @llvm.vp.copysign(<2 x float> %a, <2 x float> %b, <2 x i1> splat (i1 1), i32 2)
  ret <2 x float> %r
}
define <2 x float> @vp.minimum(<2 x float> %a, <2 x float> %b) {
  %r = call <2 x float> @llvm.vp.minimum(<2 x float> %a, <2 x float> %b, <2 x i1> splat (i1 1), i32 2)
  ret <2 x float> %r
}
define <2 x float> @vp.maximum(<2 x float> %a, <2 x float> %b) {
  %r = call <2 x float> @llvm.vp.maximum(<2 x float> %a, <2 x float> %b, <2 x i1> splat (i1 1), i32 2)
  ret <2 x float> %r
}
