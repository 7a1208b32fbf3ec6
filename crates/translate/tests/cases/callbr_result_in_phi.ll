; from 17 to 15
define i32 @jump() {
entry:
  %out = callbr i32 asm "", "=r,!i"() to label %near [label %far]
near:
  br label %far
far:
  %result = phi i32 [ %out, %entry ], [ 0, %near ]
  ret i32 %result
}
