; from 22 to 20, 19, 17, 5
define i1 @flagged(i32 %a, i32 %b, float %x) {
  %either = or disjoint i32 %a, %b
  %narrow = trunc nuw i32 %either to i8
  %sum = fadd reassoc nnan float %x, %x
  %less = icmp samesign ult i8 %narrow, 4
  ret i1 %less
}
