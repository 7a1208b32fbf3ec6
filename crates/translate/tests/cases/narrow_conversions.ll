; from 22 to 22, 21, 15, 7
; returns: 42
; opt: -O2
; llc: -O2
target triple = "x86_64-unknown-linux-gnu"

@numbers = global <2 x float> <float 0x7FF8000000000000, float 1.0>

define i64 @saturated(ptr %p) noinline {
  %numbers = load <2 x float>, ptr %p
  %lanes = call <2 x i3> @llvm.fptoui.sat.v2i3.v2f32(<2 x float> %numbers)
  %lane = extractelement <2 x i3> %lanes, i64 0
  %wide = zext i3 %lane to i64
  ret i64 %wide
}

define i64 @selected(ptr %p) noinline {
  %numbers = load <2 x float>, ptr %p
  %fits = fcmp ord <2 x float> %numbers, zeroinitializer
  %converted = fptoui <2 x float> %numbers to <2 x i24>
  %lanes = select <2 x i1> %fits, <2 x i24> %converted, <2 x i24> zeroinitializer
  %lane = extractelement <2 x i24> %lanes, i64 0
  %wide = zext i24 %lane to i64
  ret i64 %wide
}

define i64 @bit(float %number, i8 %flags) noinline {
  %fits = trunc i8 %flags to i1
  %converted = fptoui float %number to i1
  %bit = select i1 %fits, i1 %converted, i1 false
  %wide = zext i1 %bit to i64
  ret i64 %wide
}

@six = global i8 6
@callees = global [3 x ptr] [ptr @saturated, ptr @selected, ptr @bit]

define i32 @main() {
  %callees = load volatile [3 x ptr], ptr @callees
  %first = extractvalue [3 x ptr] %callees, 0
  %second = extractvalue [3 x ptr] %callees, 1
  %saturated = call i64 %first(ptr @numbers)
  %selected = call i64 %second(ptr @numbers)
  %both = or i64 %saturated, %selected
  %third = extractvalue [3 x ptr] %callees, 2
  %six = load volatile i8, ptr @six
  %bit = call i64 %third(float 6.0, i8 %six)
  %all = or i64 %both, %bit
  %is_zero = icmp eq i64 %all, 0
  %status = select i1 %is_zero, i32 42, i32 1
  ret i32 %status
}
