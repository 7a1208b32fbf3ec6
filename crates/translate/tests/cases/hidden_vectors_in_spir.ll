; from 22 to 14
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_func <3 x i32> @divided(<3 x i32> %x, <3 x i32> %y, ptr %p) {
  %mask = load <3 x i1>, ptr %p
  %set = insertelement <3 x i1> %mask, i1 true, i32 1
  %divisor = select <3 x i1> %set, <3 x i32> %y, <3 x i32> <i32 1, i32 1, i32 1>
  %quotient = udiv <3 x i32> %x, %divisor
  ret <3 x i32> %quotient
}
