; from 18 to 18 llvm.*, 19, 22
define void @all(<2 x i8> %v, <4 x i8> %w) {
  call <2 x i8> @llvm.experimental.stepvector.v2i8()
  call <2 x i8> @llvm.experimental.vector.reverse.v2i8(<2 x i8> %v)
  call <2 x i8> @llvm.experimental.vector.splice.v2i8(<2 x i8> %v, <2 x i8> %v, i32 -1)
  call <2 x i8> @llvm.experimental.vector.splice.v2i8(<2 x i8> %v, <2 x i8> %v, i32 0)
  call <4 x i8> @llvm.experimental.vector.interleave2.v4i8(<2 x i8> %v, <2 x i8> %v)
  call {<2 x i8>, <2 x i8>} @llvm.experimental.vector.deinterleave2.v4i8(<4 x i8> %w)
  call <2 x i8> @llvm.experimental.vector.extract.v2i8.v4i8(<4 x i8> %w, i64 2)
  call <4 x i8> @llvm.experimental.vector.insert.v4i8.v2i8(<4 x i8> %w, <2 x i8> %v, i64 2)
  call <2 x i8> @llvm.vector.splice.v2i8(<2 x i8> %v, <2 x i8> %v, i32 1)
  call <2 x i8> @llvm.experimental.vector.partial.reduce.add.v2i8.v4i8(<2 x i8> %v, <4 x i8> %w)
  ret void
}

declare <2 x i8> @llvm.experimental.stepvector.v2i8()
declare <2 x i8> @llvm.experimental.vector.reverse.v2i8(<2 x i8>)
declare <2 x i8> @llvm.experimental.vector.splice.v2i8(<2 x i8>, <2 x i8>, i32)
declare <4 x i8> @llvm.experimental.vector.interleave2.v4i8(<2 x i8>, <2 x i8>)
declare {<2 x i8>, <2 x i8>} @llvm.experimental.vector.deinterleave2.v4i8(<4 x i8>)
declare <2 x i8> @llvm.experimental.vector.extract.v2i8.v4i8(<4 x i8>, i64)
declare <4 x i8> @llvm.experimental.vector.insert.v4i8.v2i8(<4 x i8>, <2 x i8>, i64)
declare <2 x i8> @llvm.vector.splice.v2i8(<2 x i8>, <2 x i8>, i32)
declare <2 x i8> @llvm.experimental.vector.partial.reduce.add.v2i8.v4i8(<2 x i8>, <4 x i8>)
