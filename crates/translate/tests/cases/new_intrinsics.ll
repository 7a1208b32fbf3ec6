; from 22 to 21, 16, 12, 11, 4, 22 llvm.s*
target triple = "x86_64-unknown-linux-gnu"

define i32 @integers(i32 %a, i32 %b, <2 x i32> %v) {
  call void @llvm.assume(i1 true)
  %most = call i32 @llvm.smax.i32(i32 %a, i32 %b)
  %order = call i32 @llvm.scmp.i32.i32(i32 %most, i32 %b)
  %sum = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %v)
  %left = call i32 @llvm.usub.sat.i32(i32 %order, i32 %sum)
  ret i32 %left
}

define double @floats(double %x) {
  %tangent = call double @llvm.tan.f64(double %x)
  %least = call double @llvm.minimum.f64(double %tangent, double %x)
  ret double %least
}

define <2 x i32> @memory(ptr %p, ptr %q, <2 x i1> %mask) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %p, ptr align 4 %q, i64 8, i1 false)
  %some = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr align 8 %p, <2 x i1> %mask, <2 x i32> zeroinitializer)
  ret <2 x i32> %some
}
