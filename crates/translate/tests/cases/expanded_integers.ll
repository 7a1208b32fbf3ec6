; from 22 to 22 llvm.*
; edges: i12 as i8 i32 i33 i64 i128
target triple = "x86_64-unknown-linux-gnu"
define i12 @try.abs(i12 %a) { %r = call i12 @llvm.abs(i12 %a, i1 0) ret i12 %r }
define i12 @try.smax(i12 %a, i12 %b) { %r = call i12 @llvm.smax(i12 %a, i12 %b) ret i12 %r }
define i12 @try.smin(i12 %a, i12 %b) { %r = call i12 @llvm.smin(i12 %a, i12 %b) ret i12 %r }
define i12 @try.umax(i12 %a, i12 %b) { %r = call i12 @llvm.umax(i12 %a, i12 %b) ret i12 %r }
define i12 @try.umin(i12 %a, i12 %b) { %r = call i12 @llvm.umin(i12 %a, i12 %b) ret i12 %r }
define i12 @try.sadd.sat(i12 %a, i12 %b) { %r = call i12 @llvm.sadd.sat(i12 %a, i12 %b) ret i12 %r }
define i12 @try.uadd.sat(i12 %a, i12 %b) { %r = call i12 @llvm.uadd.sat(i12 %a, i12 %b) ret i12 %r }
define i12 @try.ssub.sat(i12 %a, i12 %b) { %r = call i12 @llvm.ssub.sat(i12 %a, i12 %b) ret i12 %r }
define i12 @try.usub.sat(i12 %a, i12 %b) { %r = call i12 @llvm.usub.sat(i12 %a, i12 %b) ret i12 %r }
define i2 @try.scmp(i12 %a, i12 %b) { %r = call i2 @llvm.scmp(i12 %a, i12 %b) ret i2 %r }
define i2 @try.ucmp(i12 %a, i12 %b) { %r = call i2 @llvm.ucmp(i12 %a, i12 %b) ret i2 %r }
define i12 @try.fshl(i12 %a, i12 %b, i12 %c) { %r = call i12 @llvm.fshl(i12 %a, i12 %b, i12 %c) ret i12 %r }
define i12 @try.fshr(i12 %a, i12 %b, i12 %c) { %r = call i12 @llvm.fshr(i12 %a, i12 %b, i12 %c) ret i12 %r }
define {i12, i1} @try.sadd.with.overflow(i12 %a, i12 %b) { %r = call {i12, i1} @llvm.sadd.with.overflow(i12 %a, i12 %b) ret {i12, i1} %r }
define {i12, i1} @try.uadd.with.overflow(i12 %a, i12 %b) { %r = call {i12, i1} @llvm.uadd.with.overflow(i12 %a, i12 %b) ret {i12, i1} %r }
define {i12, i1} @try.ssub.with.overflow(i12 %a, i12 %b) { %r = call {i12, i1} @llvm.ssub.with.overflow(i12 %a, i12 %b) ret {i12, i1} %r }
define {i12, i1} @try.usub.with.overflow(i12 %a, i12 %b) { %r = call {i12, i1} @llvm.usub.with.overflow(i12 %a, i12 %b) ret {i12, i1} %r }
define {i12, i1} @try.smul.with.overflow(i12 %a, i12 %b) { %r = call {i12, i1} @llvm.smul.with.overflow(i12 %a, i12 %b) ret {i12, i1} %r }
define {i12, i1} @try.umul.with.overflow(i12 %a, i12 %b) { %r = call {i12, i1} @llvm.umul.with.overflow(i12 %a, i12 %b) ret {i12, i1} %r }
define i12 @try.bitreverse(i12 %a) { %r = call i12 @llvm.bitreverse(i12 %a) ret i12 %r }
define i12 @try.ctpop(i12 %a) { %r = call i12 @llvm.ctpop(i12 %a) ret i12 %r }
define i12 @try.ctlz(i12 %a) { %r = call i12 @llvm.ctlz(i12 %a, i1 0) ret i12 %r }
define i12 @try.cttz(i12 %a) { %r = call i12 @llvm.cttz(i12 %a, i1 0) ret i12 %r }
define i12 @try.smul.fix(i12 %a, i12 %b) { %r = call i12 @llvm.smul.fix(i12 %a, i12 %b, i32 3) ret i12 %r }
define i12 @try.umul.fix(i12 %a, i12 %b) { %r = call i12 @llvm.umul.fix(i12 %a, i12 %b, i32 3) ret i12 %r }
define i12 @try.smul.fix.sat(i12 %a, i12 %b) { %r = call i12 @llvm.smul.fix.sat(i12 %a, i12 %b, i32 3) ret i12 %r }
define i12 @try.umul.fix.sat(i12 %a, i12 %b) { %r = call i12 @llvm.umul.fix.sat(i12 %a, i12 %b, i32 3) ret i12 %r }
define i12 @try.sshl.sat(i12 %a, i12 %b) {
  %n = and i12 %b, 7
  %r = call i12 @llvm.sshl.sat(i12 %a, i12 %n)
  ret i12 %r
}
define i12 @try.ushl.sat(i12 %a, i12 %b) {
  %n = and i12 %b, 7
  %r = call i12 @llvm.ushl.sat(i12 %a, i12 %n)
  ret i12 %r
}
