; from 17 to 18, 16
define i32 @jump() {
entry:
  %out = callbr i32 asm "", "=r,!i"() to label %near [label %far]
near:
  ret i32 0
far:
  br label %further
further:
  ret i32 %out
}
