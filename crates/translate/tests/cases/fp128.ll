; from 22 to 19, 18, 10, 9, 7, 6, 3.9
; edges:
target triple = "x86_64-unknown-linux-gnu"
define internal fp128 @try.frem(fp128 %a, fp128 %b) { %r = frem fp128 %a, %b ret fp128 %r }
define internal fp128 @try.fpext(x86_fp80 %a) { %r = fpext x86_fp80 %a to fp128 ret fp128 %r }
define internal x86_fp80 @try.fptrunc(fp128 %a) { %r = fptrunc fp128 %a to x86_fp80 ret x86_fp80 %r }
define internal i1 @try.ueq(fp128 %a, fp128 %b) { %r = fcmp ueq fp128 %a, %b ret i1 %r }
define internal fp128 @try.floor(fp128 %a) { %r = call fp128 @llvm.floor(fp128 %a) ret fp128 %r }
define internal <2 x i1> @try.vectors(<2 x i32> %a) {
  %p = alloca <2 x fp128>
  %x = sitofp <2 x i32> %a to <2 x fp128>
  store <2 x fp128> %x, ptr %p
  %y = load <2 x fp128>, ptr %p
  %r = fcmp olt <2 x fp128> %y, zeroinitializer
  ret <2 x i1> %r
}

define double @others(double %a, x86_fp80 %b) "target-features"="-mmx,+avx" {
  %rest = frem double %a, %a
  %same = fcmp ueq double %a, %rest
  %narrow = fptrunc x86_fp80 %b to double
  ret double %narrow
}

define void @has_mmx() "target-features"="+mmx" { ret void }
define void @soft() "target-features"="-sse" { ret void }
