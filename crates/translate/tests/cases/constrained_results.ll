; from 22 to 9, 4
; opt: -O2
; returns: 255
; Each bit is one thing that a plain operation would get wrong.
target triple = "x86_64-unknown-linux-gnu"

define internal i32 @raised() strictfp {
  %flags = call i32 @fetestexcept(i32 61) strictfp
  call i32 @feclearexcept(i32 61) strictfp
  ret i32 %flags
}

define i32 @main() strictfp {
  call void @llvm.set.rounding(i32 2) strictfp
  %up = call float @llvm.experimental.constrained.fdiv(float 1.0, float 3.0, metadata !"round.dynamic", metadata !"fpexcept.ignore")
  %first_mode = call i32 @llvm.get.rounding() strictfp
  call void @llvm.set.rounding(i32 3) strictfp
  %second_mode = call i32 @llvm.get.rounding() strictfp
  %down = call float @llvm.experimental.constrained.fdiv(float 1.0, float 3.0, metadata !"round.dynamic", metadata !"fpexcept.ignore")
  %zero = call double @llvm.experimental.constrained.uitofp(i64 0, metadata !"round.dynamic", metadata !"fpexcept.strict")
  %even = call double @llvm.experimental.constrained.roundeven(double 3.5, metadata !"fpexcept.strict")
  call void @llvm.reset.fpenv() strictfp

  call double @llvm.experimental.constrained.fdiv(double 1.0, double 0.0, metadata !"round.dynamic", metadata !"fpexcept.strict")
  %unused = call i32 @raised() strictfp
  call i1 @llvm.experimental.constrained.fcmps(double 0x7FF8000000000000, double 1.0, metadata !"oeq", metadata !"fpexcept.strict")
  %signalled = call i32 @raised() strictfp
  %large = call i64 @llvm.experimental.constrained.fptoui(double 0x43E8000000000000, metadata !"fpexcept.strict")
  %less = call i1 @llvm.experimental.constrained.fcmp(double 0x7FF8000000000000, double 1.0, metadata !"ult", metadata !"fpexcept.strict")
  %most = call double @llvm.experimental.constrained.maxnum(double 0x7FF8000000000000, double 1.0, metadata !"fpexcept.strict")
  call <2 x float> @llvm.experimental.constrained.fdiv(<2 x float> splat (float 1.0), <2 x float> splat (float 2.0), metadata !"round.dynamic", metadata !"fpexcept.strict")
  %quiet = call i32 @raised() strictfp

  %up_bits = bitcast float %up to i32
  %down_bits = bitcast float %down to i32
  %gap = sub i32 %up_bits, %down_bits
  %zero_bits = bitcast double %zero to i64
  %even_bits = bitcast double %even to i64
  %most_bits = bitcast double %most to i64
  %modes = mul i32 %first_mode, %second_mode
  %is_large = icmp eq i64 %large, 13835058055282163712
  %is_most = icmp eq i64 %most_bits, 4607182418800017408
  %both = and i1 %is_large, %is_most
  %a = icmp eq i32 %gap, 1
  %b = icmp eq i32 %modes, 6
  %c = icmp eq i64 %zero_bits, 0
  %d = icmp eq i64 %even_bits, 4616189618054758400
  %e = icmp eq i32 %unused, 4
  %f = icmp eq i32 %signalled, 1
  %g = icmp eq i32 %quiet, 0
  %h = and i1 %both, %less
  %bit_a = select i1 %a, i32 1, i32 0
  %to_a = or i32 0, %bit_a
  %bit_b = select i1 %b, i32 2, i32 0
  %to_b = or i32 %to_a, %bit_b
  %bit_c = select i1 %c, i32 4, i32 0
  %to_c = or i32 %to_b, %bit_c
  %bit_d = select i1 %d, i32 8, i32 0
  %to_d = or i32 %to_c, %bit_d
  %bit_e = select i1 %e, i32 16, i32 0
  %to_e = or i32 %to_d, %bit_e
  %bit_f = select i1 %f, i32 32, i32 0
  %to_f = or i32 %to_e, %bit_f
  %bit_g = select i1 %g, i32 64, i32 0
  %to_g = or i32 %to_f, %bit_g
  %bit_h = select i1 %h, i32 128, i32 0
  %to_h = or i32 %to_g, %bit_h
  ret i32 %to_h
}

declare i32 @fetestexcept(i32)
declare i32 @feclearexcept(i32)
