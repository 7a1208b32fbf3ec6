; from 22 to 20, 17, 4, 3.9
; returns: 42
; llc: -O0
target triple = "x86_64-unknown-linux-gnu"

@number = global i32 42

define i32 @main() {
  %hidden = call ptr @llvm.launder.invariant.group.p0(ptr @number)
  %number = load i32, ptr %hidden
  %status = call i32 @llvm.expect.with.probability.i32(i32 %number, i32 1, double 0.75)
  ret i32 %status
}
