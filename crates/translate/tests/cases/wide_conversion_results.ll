; from 22 to 15
; returns: 0
; LLVM 22 itself gives a negative number for each of the first two.
target triple = "x86_64-unknown-linux-gnu"

@largest = global <1 x i256> <i256 -1>

define i32 @main() {
  %largest = load volatile <1 x i256>, ptr @largest
  %infinite = uitofp <1 x i256> %largest to <1 x float>
  %lane = extractelement <1 x i256> %largest, i32 0
  %power = uitofp i256 %lane to fp128
  %back = fptoui fp128 %power to i257
  %bits = bitcast <1 x float> %infinite to i32
  %first = icmp ne i32 %bits, u0x7F800000
  %second = icmp ne i257 %back, u0x10000000000000000000000000000000000000000000000000000000000000000
  %either = or i1 %first, %second
  %status = zext i1 %either to i32
  ret i32 %status
}
