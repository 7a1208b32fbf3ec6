; from 22 to 22
; edges:
target triple = "x86_64-unknown-linux-gnu"
define <2 x i32> @try.vp.add(<2 x i32> %a, <2 x i32> %b) { %r = call <2 x i32> @llvm.vp.add(<2 x i32> %a, <2 x i32> %b, <2 x i1> splat (i1 1), i32 2) ret <2 x i32> %r }
define <2 x i32> @try.vp.sub(<2 x i32> %a, <2 x i32> %b) { %r = call <2 x i32> @llvm.vp.sub(<2 x i32> %a, <2 x i32> %b, <2 x i1> splat (i1 1), i32 2) ret <2 x i32> %r }
define <2 x i32> @try.vp.mul(<2 x i32> %a, <2 x i32> %b) { %r = call <2 x i32> @llvm.vp.mul(<2 x i32> %a, <2 x i32> %b, <2 x i1> splat (i1 1), i32 2) ret <2 x i32> %r }
define <2 x i32> @try.vp.and(<2 x i32> %a, <2 x i32> %b) { %r = call <2 x i32> @llvm.vp.and(<2 x i32> %a, <2 x i32> %b, <2 x i1> splat (i1 1), i32 2) ret <2 x i32> %r }
define <2 x i32> @try.vp.or(<2 x i32> %a, <2 x i32> %b) { %r = call <2 x i32> @llvm.vp.or(<2 x i32> %a, <2 x i32> %b, <2 x i1> splat (i1 1), i32 2) ret <2 x i32> %r }
define <2 x i32> @try.vp.xor(<2 x i32> %a, <2 x i32> %b) { %r = call <2 x i32> @llvm.vp.xor(<2 x i32> %a, <2 x i32> %b, <2 x i1> splat (i1 1), i32 2) ret <2 x i32> %r }
define <2 x i32> @try.vp.smax(<2 x i32> %a, <2 x i32> %b) { %r = call <2 x i32> @llvm.vp.smax(<2 x i32> %a, <2 x i32> %b, <2 x i1> splat (i1 1), i32 2) ret <2 x i32> %r }
define <2 x i32> @try.vp.smin(<2 x i32> %a, <2 x i32> %b) { %r = call <2 x i32> @llvm.vp.smin(<2 x i32> %a, <2 x i32> %b, <2 x i1> splat (i1 1), i32 2) ret <2 x i32> %r }
define <2 x i32> @try.vp.umax(<2 x i32> %a, <2 x i32> %b) { %r = call <2 x i32> @llvm.vp.umax(<2 x i32> %a, <2 x i32> %b, <2 x i1> splat (i1 1), i32 2) ret <2 x i32> %r }
define <2 x i32> @try.vp.umin(<2 x i32> %a, <2 x i32> %b) { %r = call <2 x i32> @llvm.vp.umin(<2 x i32> %a, <2 x i32> %b, <2 x i1> splat (i1 1), i32 2) ret <2 x i32> %r }
define <2 x i32> @try.vp.sadd.sat(<2 x i32> %a, <2 x i32> %b) {
  %r = call <2 x i32> @llvm.vp.sadd.sat(<2 x i32> %a, <2 x i32> %b, <2 x i1> splat (i1 1), i32 2)
  ret <2 x i32> %r
}
define <2 x i32> @try.vp.uadd.sat(<2 x i32> %a, <2 x i32> %b) {
  %r = call <2 x i32> @llvm.vp.uadd.sat(<2 x i32> %a, <2 x i32> %b, <2 x i1> splat (i1 1), i32 2)
  ret <2 x i32> %r
}
define <2 x i32> @try.vp.ssub.sat(<2 x i32> %a, <2 x i32> %b) {
  %r = call <2 x i32> @llvm.vp.ssub.sat(<2 x i32> %a, <2 x i32> %b, <2 x i1> splat (i1 1), i32 2)
  ret <2 x i32> %r
}
define <2 x i32> @try.vp.usub.sat(<2 x i32> %a, <2 x i32> %b) {
  %r = call <2 x i32> @llvm.vp.usub.sat(<2 x i32> %a, <2 x i32> %b, <2 x i1> splat (i1 1), i32 2)
  ret <2 x i32> %r
}
define <2 x i32> @try.vp.shl(<2 x i32> %a, <2 x i32> %b) {
  %n = and <2 x i32> %b, splat (i32 31)
  %r = call <2 x i32> @llvm.vp.shl(<2 x i32> %a, <2 x i32> %n, <2 x i1> splat (i1 1), i32 2)
  ret <2 x i32> %r
}
define <2 x i32> @try.vp.lshr(<2 x i32> %a, <2 x i32> %b) {
  %n = and <2 x i32> %b, splat (i32 31)
  %r = call <2 x i32> @llvm.vp.lshr(<2 x i32> %a, <2 x i32> %n, <2 x i1> splat (i1 1), i32 2)
  ret <2 x i32> %r
}
define <2 x i32> @try.vp.ashr(<2 x i32> %a, <2 x i32> %b) {
  %n = and <2 x i32> %b, splat (i32 31)
  %r = call <2 x i32> @llvm.vp.ashr(<2 x i32> %a, <2 x i32> %n, <2 x i1> splat (i1 1), i32 2)
  ret <2 x i32> %r
}
define <2 x i32> @try.vp.fshl(<2 x i32> %a, <2 x i32> %b, <2 x i32> %c) {
  %r = call <2 x i32> @llvm.vp.fshl(<2 x i32> %a, <2 x i32> %b, <2 x i32> %c, <2 x i1> splat (i1 1), i32 2)
  ret <2 x i32> %r
}
define <2 x i32> @try.vp.fshr(<2 x i32> %a, <2 x i32> %b, <2 x i32> %c) {
  %r = call <2 x i32> @llvm.vp.fshr(<2 x i32> %a, <2 x i32> %b, <2 x i32> %c, <2 x i1> splat (i1 1), i32 2)
  ret <2 x i32> %r
}
define <2 x i32> @try.vp.bitreverse(<2 x i32> %a) { %r = call <2 x i32> @llvm.vp.bitreverse(<2 x i32> %a, <2 x i1> splat (i1 1), i32 2) ret <2 x i32> %r }
define <2 x i32> @try.vp.bswap(<2 x i32> %a) { %r = call <2 x i32> @llvm.vp.bswap(<2 x i32> %a, <2 x i1> splat (i1 1), i32 2) ret <2 x i32> %r }
define <2 x i32> @try.vp.ctpop(<2 x i32> %a) { %r = call <2 x i32> @llvm.vp.ctpop(<2 x i32> %a, <2 x i1> splat (i1 1), i32 2) ret <2 x i32> %r }
define <2 x i32> @try.vp.abs(<2 x i32> %a) { %r = call <2 x i32> @llvm.vp.abs(<2 x i32> %a, i1 0, <2 x i1> splat (i1 1), i32 2) ret <2 x i32> %r }
define <2 x i32> @try.vp.ctlz(<2 x i32> %a) { %r = call <2 x i32> @llvm.vp.ctlz(<2 x i32> %a, i1 0, <2 x i1> splat (i1 1), i32 2) ret <2 x i32> %r }
define <2 x i32> @try.vp.cttz(<2 x i32> %a) { %r = call <2 x i32> @llvm.vp.cttz(<2 x i32> %a, i1 0, <2 x i1> splat (i1 1), i32 2) ret <2 x i32> %r }
define <2 x float> @try.vp.fadd(<2 x float> %a, <2 x float> %b) {
  %r = call <2 x float> @llvm.vp.fadd(<2 x float> %a, <2 x float> %b, <2 x i1> splat (i1 1), i32 2)
  ret <2 x float> %r
}
define <2 x float> @try.vp.fsub(<2 x float> %a, <2 x float> %b) {
  %r = call <2 x float> @llvm.vp.fsub(<2 x float> %a, <2 x float> %b, <2 x i1> splat (i1 1), i32 2)
  ret <2 x float> %r
}
define <2 x float> @try.vp.fmul(<2 x float> %a, <2 x float> %b) {
  %r = call <2 x float> @llvm.vp.fmul(<2 x float> %a, <2 x float> %b, <2 x i1> splat (i1 1), i32 2)
  ret <2 x float> %r
}
define <2 x float> @try.vp.fdiv(<2 x float> %a, <2 x float> %b) {
  %r = call <2 x float> @llvm.vp.fdiv(<2 x float> %a, <2 x float> %b, <2 x i1> splat (i1 1), i32 2)
  ret <2 x float> %r
}
define <2 x float> @try.vp.frem(<2 x float> %a, <2 x float> %b) {
  %r = call <2 x float> @llvm.vp.frem(<2 x float> %a, <2 x float> %b, <2 x i1> splat (i1 1), i32 2)
  ret <2 x float> %r
}
define <2 x float> @try.vp.minnum(<2 x float> %a, <2 x float> %b) {
  %v = call <2 x float> @llvm.vp.minnum(<2 x float> %a, <2 x float> %b, <2 x i1> splat (i1 1), i32 2)
  %r = fadd <2 x float> %v, zeroinitializer
  ret <2 x float> %r
}
define <2 x float> @try.vp.maxnum(<2 x float> %a, <2 x float> %b) {
  %v = call <2 x float> @llvm.vp.maxnum(<2 x float> %a, <2 x float> %b, <2 x i1> splat (i1 1), i32 2)
  %r = fadd <2 x float> %v, zeroinitializer
  ret <2 x float> %r
}
define <2 x float> @try.vp.fneg(<2 x float> %a) { %r = call <2 x float> @llvm.vp.fneg(<2 x float> %a, <2 x i1> splat (i1 1), i32 2) ret <2 x float> %r }
define <2 x float> @try.vp.fabs(<2 x float> %a) { %r = call <2 x float> @llvm.vp.fabs(<2 x float> %a, <2 x i1> splat (i1 1), i32 2) ret <2 x float> %r }
define <2 x float> @try.vp.sqrt(<2 x float> %a) { %r = call <2 x float> @llvm.vp.sqrt(<2 x float> %a, <2 x i1> splat (i1 1), i32 2) ret <2 x float> %r }
define <2 x float> @try.vp.fma(<2 x float> %a, <2 x float> %b, <2 x float> %c) {
  %r = call <2 x float> @llvm.vp.fma(<2 x float> %a, <2 x float> %b, <2 x float> %c, <2 x i1> splat (i1 1), i32 2)
  ret <2 x float> %r
}
define <2 x float> @try.vp.fmuladd(<2 x float> %a, <2 x float> %b, <2 x float> %c) {
  %r = call <2 x float> @llvm.vp.fmuladd(<2 x float> %a, <2 x float> %b, <2 x float> %c, <2 x i1> splat (i1 1), i32 2)
  ret <2 x float> %r
}
define <2 x i16> @try.vp.trunc(<2 x i32> %a) { %r = call <2 x i16> @llvm.vp.trunc(<2 x i32> %a, <2 x i1> splat (i1 1), i32 2) ret <2 x i16> %r }
define <2 x i32> @try.vp.zext(<2 x i16> %a) { %r = call <2 x i32> @llvm.vp.zext(<2 x i16> %a, <2 x i1> splat (i1 1), i32 2) ret <2 x i32> %r }
define <2 x i32> @try.vp.sext(<2 x i16> %a) { %r = call <2 x i32> @llvm.vp.sext(<2 x i16> %a, <2 x i1> splat (i1 1), i32 2) ret <2 x i32> %r }
define <2 x float> @try.vp.sitofp(<2 x i32> %a) { %r = call <2 x float> @llvm.vp.sitofp(<2 x i32> %a, <2 x i1> splat (i1 1), i32 2) ret <2 x float> %r }
define <2 x float> @try.vp.uitofp(<2 x i32> %a) { %r = call <2 x float> @llvm.vp.uitofp(<2 x i32> %a, <2 x i1> splat (i1 1), i32 2) ret <2 x float> %r }
define <2 x double> @try.vp.fpext(<2 x float> %a) { %r = call <2 x double> @llvm.vp.fpext(<2 x float> %a, <2 x i1> splat (i1 1), i32 2) ret <2 x double> %r }
define <2 x float> @try.vp.fptrunc(<2 x double> %a) { %r = call <2 x float> @llvm.vp.fptrunc(<2 x double> %a, <2 x i1> splat (i1 1), i32 2) ret <2 x float> %r }
define <2 x i1> @try.vp.icmp(<2 x i32> %a, <2 x i32> %b) {
  %r = call <2 x i1> @llvm.vp.icmp(<2 x i32> %a, <2 x i32> %b, metadata !"ult", <2 x i1> splat (i1 1), i32 2)
  ret <2 x i1> %r
}
define <2 x i1> @try.vp.fcmp(<2 x float> %a, <2 x float> %b) {
  %r = call <2 x i1> @llvm.vp.fcmp(<2 x float> %a, <2 x float> %b, metadata !"ult", <2 x i1> splat (i1 1), i32 2)
  ret <2 x i1> %r
}
define <2 x i32> @try.vp.fptosi(<2 x i16> %a) {
  %x = uitofp <2 x i16> %a to <2 x float>
  %r = call <2 x i32> @llvm.vp.fptosi(<2 x float> %x, <2 x i1> splat (i1 1), i32 2)
  ret <2 x i32> %r
}
define <2 x i32> @try.vp.fptoui(<2 x i16> %a) {
  %x = uitofp <2 x i16> %a to <2 x float>
  %r = call <2 x i32> @llvm.vp.fptoui(<2 x float> %x, <2 x i1> splat (i1 1), i32 2)
  ret <2 x i32> %r
}
define <2 x i32> @try.vp.ptrtoint(<2 x i32> %a) {
  %p = call <2 x ptr> @llvm.vp.inttoptr(<2 x i32> %a, <2 x i1> splat (i1 1), i32 2)
  %r = call <2 x i32> @llvm.vp.ptrtoint(<2 x ptr> %p, <2 x i1> splat (i1 1), i32 2)
  ret <2 x i32> %r
}
define <2 x i32> @try.vp.sdiv(<2 x i32> %a, <2 x i16> %b, <2 x i1> %c, i32 %d) {
  %n = urem i32 %d, 3
  %y = zext <2 x i16> %b to <2 x i32>
  %nonzero = icmp ne <2 x i32> %y, zeroinitializer
  %m = and <2 x i1> %c, %nonzero
  %v = call <2 x i32> @llvm.vp.sdiv(<2 x i32> %a, <2 x i32> %y, <2 x i1> %m, i32 %n)
  %r = call <2 x i32> @llvm.vp.merge(<2 x i1> %m, <2 x i32> %v, <2 x i32> %a, i32 %n)
  ret <2 x i32> %r
}
define <2 x i32> @try.vp.udiv(<2 x i32> %a, <2 x i16> %b, <2 x i1> %c, i32 %d) {
  %n = urem i32 %d, 3
  %y = zext <2 x i16> %b to <2 x i32>
  %nonzero = icmp ne <2 x i32> %y, zeroinitializer
  %m = and <2 x i1> %c, %nonzero
  %v = call <2 x i32> @llvm.vp.udiv(<2 x i32> %a, <2 x i32> %y, <2 x i1> %m, i32 %n)
  %r = call <2 x i32> @llvm.vp.merge(<2 x i1> %m, <2 x i32> %v, <2 x i32> %a, i32 %n)
  ret <2 x i32> %r
}
define <2 x i32> @try.vp.srem(<2 x i32> %a, <2 x i16> %b, <2 x i1> %c, i32 %d) {
  %n = urem i32 %d, 3
  %y = zext <2 x i16> %b to <2 x i32>
  %nonzero = icmp ne <2 x i32> %y, zeroinitializer
  %m = and <2 x i1> %c, %nonzero
  %v = call <2 x i32> @llvm.vp.srem(<2 x i32> %a, <2 x i32> %y, <2 x i1> %m, i32 %n)
  %r = call <2 x i32> @llvm.vp.merge(<2 x i1> %m, <2 x i32> %v, <2 x i32> %a, i32 %n)
  ret <2 x i32> %r
}
define <2 x i32> @try.vp.urem(<2 x i32> %a, <2 x i16> %b, <2 x i1> %c, i32 %d) {
  %n = urem i32 %d, 3
  %y = zext <2 x i16> %b to <2 x i32>
  %nonzero = icmp ne <2 x i32> %y, zeroinitializer
  %m = and <2 x i1> %c, %nonzero
  %v = call <2 x i32> @llvm.vp.urem(<2 x i32> %a, <2 x i32> %y, <2 x i1> %m, i32 %n)
  %r = call <2 x i32> @llvm.vp.merge(<2 x i1> %m, <2 x i32> %v, <2 x i32> %a, i32 %n)
  ret <2 x i32> %r
}
define i32 @try.vp.reduce.add(i32 %a, <2 x i32> %b, <2 x i1> %c, i32 %d) {
  %n = urem i32 %d, 3
  %r = call i32 @llvm.vp.reduce.add(i32 %a, <2 x i32> %b, <2 x i1> %c, i32 %n)
  ret i32 %r
}
define i32 @try.vp.reduce.mul(i32 %a, <2 x i32> %b, <2 x i1> %c, i32 %d) {
  %n = urem i32 %d, 3
  %r = call i32 @llvm.vp.reduce.mul(i32 %a, <2 x i32> %b, <2 x i1> %c, i32 %n)
  ret i32 %r
}
define i32 @try.vp.reduce.and(i32 %a, <2 x i32> %b, <2 x i1> %c, i32 %d) {
  %n = urem i32 %d, 3
  %r = call i32 @llvm.vp.reduce.and(i32 %a, <2 x i32> %b, <2 x i1> %c, i32 %n)
  ret i32 %r
}
define i32 @try.vp.reduce.or(i32 %a, <2 x i32> %b, <2 x i1> %c, i32 %d) {
  %n = urem i32 %d, 3
  %r = call i32 @llvm.vp.reduce.or(i32 %a, <2 x i32> %b, <2 x i1> %c, i32 %n)
  ret i32 %r
}
define i32 @try.vp.reduce.xor(i32 %a, <2 x i32> %b, <2 x i1> %c, i32 %d) {
  %n = urem i32 %d, 3
  %r = call i32 @llvm.vp.reduce.xor(i32 %a, <2 x i32> %b, <2 x i1> %c, i32 %n)
  ret i32 %r
}
define i32 @try.vp.reduce.smax(i32 %a, <2 x i32> %b, <2 x i1> %c, i32 %d) {
  %n = urem i32 %d, 3
  %r = call i32 @llvm.vp.reduce.smax(i32 %a, <2 x i32> %b, <2 x i1> %c, i32 %n)
  ret i32 %r
}
define i32 @try.vp.reduce.smin(i32 %a, <2 x i32> %b, <2 x i1> %c, i32 %d) {
  %n = urem i32 %d, 3
  %r = call i32 @llvm.vp.reduce.smin(i32 %a, <2 x i32> %b, <2 x i1> %c, i32 %n)
  ret i32 %r
}
define i32 @try.vp.reduce.umax(i32 %a, <2 x i32> %b, <2 x i1> %c, i32 %d) {
  %n = urem i32 %d, 3
  %r = call i32 @llvm.vp.reduce.umax(i32 %a, <2 x i32> %b, <2 x i1> %c, i32 %n)
  ret i32 %r
}
define i32 @try.vp.reduce.umin(i32 %a, <2 x i32> %b, <2 x i1> %c, i32 %d) {
  %n = urem i32 %d, 3
  %r = call i32 @llvm.vp.reduce.umin(i32 %a, <2 x i32> %b, <2 x i1> %c, i32 %n)
  ret i32 %r
}
define float @try.vp.reduce.fadd(float %a, <2 x float> %b, <2 x i1> %c, i32 %d) {
  %n = urem i32 %d, 3
  %v = call float @llvm.vp.reduce.fadd(float %a, <2 x float> %b, <2 x i1> %c, i32 %n)
  %r = fadd float %v, zeroinitializer
  ret float %r
}
define float @try.vp.reduce.fmul(float %a, <2 x float> %b, <2 x i1> %c, i32 %d) {
  %n = urem i32 %d, 3
  %v = call float @llvm.vp.reduce.fmul(float %a, <2 x float> %b, <2 x i1> %c, i32 %n)
  %r = fadd float %v, zeroinitializer
  ret float %r
}
