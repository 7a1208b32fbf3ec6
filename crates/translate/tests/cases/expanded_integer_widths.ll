; from 22 to 22 llvm.*
; edges:
; Widths at which an expansion takes another way, or that LLVM itself can compile.
target triple = "x86_64-unknown-linux-gnu"
define i48 @try.bswap(i48 %a) { %r = call i48 @llvm.bswap(i48 %a) ret i48 %r }
define i3 @try.clmul(i3 %a, i3 %b) { %r = call i3 @llvm.clmul(i3 %a, i3 %b) ret i3 %r }
define i1 @try.fshl.i1(i1 %a, i1 %b, i1 %c) { %r = call i1 @llvm.fshl(i1 %a, i1 %b, i1 %c) ret i1 %r }
define i1 @try.fshr.i1(i1 %a, i1 %b, i1 %c) { %r = call i1 @llvm.fshr(i1 %a, i1 %b, i1 %c) ret i1 %r }
define i8 @try.fshl(i8 %a, i8 %b, i8 %c) { %r = call i8 @llvm.fshl(i8 %a, i8 %b, i8 %c) ret i8 %r }
define <2 x i8> @try.bitreverse(<2 x i8> %a) { %r = call <2 x i8> @llvm.bitreverse(<2 x i8> %a) ret <2 x i8> %r }
define {i32, i1} @try.umul.with.overflow(i32 %a, i32 %b) { %r = call {i32, i1} @llvm.umul.with.overflow(i32 %a, i32 %b) ret {i32, i1} %r }
define {i33, i1} @try.smul.with.overflow(i33 %a, i33 %b) { %r = call {i33, i1} @llvm.smul.with.overflow(i33 %a, i33 %b) ret {i33, i1} %r }
define i32 @try.sdiv.fix(i32 %a, i32 %b) {
  %s = ashr i32 %a, 5
  %n = or i32 %b, 1
  %r = call i32 @llvm.sdiv.fix(i32 %s, i32 %n, i32 3)
  ret i32 %r
}
define i32 @try.udiv.fix(i32 %a, i32 %b) {
  %s = lshr i32 %a, 5
  %n = or i32 %b, 1
  %r = call i32 @llvm.udiv.fix(i32 %s, i32 %n, i32 3)
  ret i32 %r
}
define i32 @try.sdiv.fix.sat(i32 %a, i32 %b) {
  %n = or i32 %b, 1
  %r = call i32 @llvm.sdiv.fix.sat(i32 %a, i32 %n, i32 3)
  ret i32 %r
}
define i32 @try.udiv.fix.sat(i32 %a, i32 %b) {
  %n = or i32 %b, 1
  %r = call i32 @llvm.udiv.fix.sat(i32 %a, i32 %n, i32 3)
  ret i32 %r
}
