; from 22 to 16, 15, 3.9, 3.8
; edges: i129 as i256
target triple = "x86_64-unknown-linux-gnu"
define i129 @try.mul(i129 %a, i129 %b) { %r = mul i129 %a, %b ret i129 %r }
define i129 @try.sdiv(i129 %a, i129 %b) {
  %x = ashr i129 %a, 1
  %n = or i129 %b, 1
  %r = sdiv i129 %x, %n
  ret i129 %r
}
define i129 @try.srem(i129 %a, i129 %b) {
  %x = ashr i129 %a, 1
  %n = or i129 %b, 1
  %r = srem i129 %x, %n
  ret i129 %r
}
define i129 @try.udiv(i129 %a, i129 %b) {
  %x = ashr i129 %a, 1
  %n = or i129 %b, 1
  %r = udiv i129 %x, %n
  ret i129 %r
}
