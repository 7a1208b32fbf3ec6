; from 14 to 13, 11
; returns: 0
target triple = "x86_64-unknown-linux-gnu"

define i1 @first(<4 x i1> %a, <4 x i1> %b, <4 x i1> %c) noinline {
  %rest = urem <4 x i1> %a, %b
  %chosen = select <4 x i1> %c, <4 x i1> %rest, <4 x i1> zeroinitializer
  %lane = extractelement <4 x i1> %chosen, i32 0
  ret i1 %lane
}

define i32 @main() {
  %lane = call i1 @first(<4 x i1> zeroinitializer, <4 x i1> <i1 1, i1 1, i1 1, i1 1>, <4 x i1> <i1 1, i1 1, i1 1, i1 1>)
  %status = zext i1 %lane to i32
  ret i32 %status
}
