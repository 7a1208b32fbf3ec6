; from 22 to 11, 9
; returns: 1
target triple = "x86_64-unknown-linux-gnu"

define i1 @sum(i1 %x) noinline {
  %a = insertelement <4 x i1> zeroinitializer, i1 %x, i32 3
  %both = call { <4 x i1>, <4 x i1> } @llvm.uadd.with.overflow(<4 x i1> %a, <4 x i1> zeroinitializer)
  %sums = extractvalue { <4 x i1>, <4 x i1> } %both, 0
  %carries = extractvalue { <4 x i1>, <4 x i1> } %both, 1
  %sum = extractelement <4 x i1> %sums, i32 3
  %carry = extractelement <4 x i1> %carries, i32 0
  %either = xor i1 %sum, %carry
  ret i1 %either
}

define i32 @main() {
  %sum = call i1 @sum(i1 true)
  %status = zext i1 %sum to i32
  ret i32 %status
}
