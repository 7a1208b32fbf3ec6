; from 22 to 9 llvm.fsh*, 8 llvm.fsh*
; returns: 42
; opt: -O2
; llc: -O2
target triple = "x86_64-unknown-linux-gnu"

@numbers = global [3 x i16] [i16 2, i16 -24576, i16 20]

define i32 @main() {
  %numbers = load volatile [3 x i16], ptr @numbers
  %high = extractvalue [3 x i16] %numbers, 0
  %low = extractvalue [3 x i16] %numbers, 1
  %amount = extractvalue [3 x i16] %numbers, 2
  %left = call i16 @llvm.fshl.i16(i16 %high, i16 %low, i16 %amount)
  %right = call i16 @llvm.fshr.i16(i16 %high, i16 %low, i16 %amount)
  %is_right = icmp eq i16 %right, 10752
  %result = select i1 %is_right, i16 %left, i16 1
  %status = zext i16 %result to i32
  ret i32 %status
}
