; from 21 to 22, 21, 21 assemble, 19, 18, 14, 12 deny-warnings, 7, 3.2
target triple = "x86_64-unknown-linux-gnu"

@table = global i32 0, !exclude !0 #3

define i32 @f(ptr "amdgpu-hidden-argument" %p) #0 !kcfi_type !1 {
entry:
  br label %loop
loop:
  %a = load i32, ptr %p, !noundef !0
  %b = load i32, ptr %p, !noundef !0, !own !0
  br i1 false, label %loop, label %done, !llvm.loop !2
done:
  ret i32 %a
}

declare void @off() #1
declare void @gap() #2

attributes #0 = { mustprogress "alloc-family"="x" "no-builtin-memset" "own"="x" "unsafe-fp-math"="true" "zero-call-used-regs"="all" }
attributes #1 = { "amdgpu-ieee"="false" "amdgpu-made-up" "approx-func-fp-math"="false" "zero-call-used-regs"="skip" }
attributes #2 = { "instrument-function-exit-inlined"="hook" "no-frame-pointer-elim"="true" "tls-load-hoist" }
attributes #3 = { "relro-section"="x" }

!llvm.module.flags = !{!4, !5, !6, !7}
!llvm.dependent-libraries = !{!8}
!llvm.tysan.globals = !{}
!own = !{!8}
!0 = !{}
!1 = !{i32 7}
!2 = distinct !{!2, !3}
!3 = !{!"llvm.loop.align", i32 16}
!4 = !{i32 1, !"stack-protector-guard-offset", i32 0}
!5 = !{i32 1, !"NumRegisterParameters", i32 0}
!6 = !{i32 4, !"kcfi", i32 1}
!7 = !{i32 1, !"own", i32 1}
!8 = !{!"m"}
