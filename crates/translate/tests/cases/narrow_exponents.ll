; from 22 to 17, 18, 19
; returns: 7
target triple = "x86_64-unknown-linux-gnu"

@exponent = global i16 -2

define i32 @main() {
  %short = load volatile i16, ptr @exponent
  %byte = trunc i16 %short to i8
  %quarter = call double @llvm.ldexp.f64.i8(double 112.0, i8 %byte)
  %sixteenth = call double @llvm.ldexp.f64.i16(double %quarter, i16 %short)
  %status = fptosi double %sixteenth to i32
  ret i32 %status
}
