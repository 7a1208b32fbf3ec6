; from 22 to 12
; Only the second function has such an argument on the stack, and aligned beyond its members.
target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv7-unknown-linux-gnueabihf"

declare void @in_registers({ float, float } alignstack(8), [8 x double], { double, double } alignstack(8))
declare void @on_the_stack([8 x double], float, { float, float } alignstack(8))
