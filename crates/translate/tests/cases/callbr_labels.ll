; from 16 to 15, 14, 10
define i32 @jump(i32 %x) {
  %out = callbr i32 asm "jmp ${2:l}", "=r,r,!i,~{flags}"(i32 %x) to label %near [label %far]
near:
  ret i32 %out
far:
  ret i32 0
}
