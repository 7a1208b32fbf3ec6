; from 14 to 13, 15, 8
define void @jump(i32 %x) {
  callbr void asm "jmp ${1:l}", "r,X,~{flags}"(i32 %x, i8* blockaddress(@jump, %far)) to label %near [label %far]
near:
  ret void
far:
  ret void
}
