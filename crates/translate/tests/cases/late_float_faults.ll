; from 23 to 22, 18
; returns: 42
; llc: -O2
target triple = "x86_64-unknown-linux-gnu"

@quads = global <2 x fp128> <fp128 0xL00000000000000003FFF000000000000, fp128 0xL00000000000000000000000000000000>
@doubles = global <2 x double> <double 0x4000000000000020, double 1.0>

define i32 @main() {
  %quads = load volatile <2 x fp128>, ptr @quads
  %one = call fp128 @llvm.vector.reduce.fmaximum.v2f128(<2 x fp128> %quads)
  %power = call fp128 @llvm.exp10.f128(fp128 %one)
  %ten = fptosi fp128 %power to i32
  %doubles = load volatile <2 x double>, ptr @doubles
  %parts = call { <2 x double>, <2 x i32> } @llvm.frexp.v2f64.v2i32(<2 x double> %doubles)
  %fractions = extractvalue { <2 x double>, <2 x i32> } %parts, 0
  %bits = bitcast <2 x double> %fractions to <2 x i64>
  %first = extractelement <2 x i64> %bits, i64 0
  %low = trunc i64 %first to i32
  %status = add i32 %ten, %low
  ret i32 %status
}
