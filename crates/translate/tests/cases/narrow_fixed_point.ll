; from 22 to 13, 12
; returns: 127
; llc: -O0
target triple = "x86_64-unknown-linux-gnu"

@factor = global i8 3

define i32 @main() {
  %factor = load volatile i8, ptr @factor
  %product = call i8 @llvm.smul.fix.sat.i8(i8 %factor, i8 127, i32 0)
  %status = zext i8 %product to i32
  ret i32 %status
}
