; from 22 to 22, 14, 11
; shows: callq exp10f
target triple = "x86_64-pc-windows-msvc"

declare void @may_throw()
declare i32 @__CxxFrameHandler3(...)
declare double @exp10(double)

define void @nested(ptr %single, ptr %double) personality ptr @__CxxFrameHandler3 {
  invoke void @may_throw() to label %end unwind label %dispatch
dispatch:
  %outer_switch = catchswitch within none [label %outer] unwind to caller
outer:
  %outer_pad = catchpad within %outer_switch [ptr null, i32 64, ptr null]
  invoke void @may_throw() [ "funclet"(token %outer_pad) ] to label %after_inner unwind label %inner_dispatch
inner_dispatch:
  %inner_switch = catchswitch within %outer_pad [label %inner] unwind to caller
inner:
  %inner_pad = catchpad within %inner_switch [ptr null, i32 64, ptr null]
  %a = load float, ptr %single
  %b = call float @llvm.exp10.f32(float %a)
  store float %b, ptr %single
  catchret from %inner_pad to label %after_inner
after_inner:
  %c = load double, ptr %double
  %d = call double @llvm.exp10.f64(double %c)
  %e = call double @llvm.fabs.f64(double %d)
  store double %e, ptr %double
  %misaligned = load atomic i64, ptr %double seq_cst, align 4
  catchret from %outer_pad to label %end
end:
  %f = call double @llvm.exp10.f64(double 2.0)
  store double %f, ptr %double
  ret void
}

define void @shared_block(ptr %p) personality ptr @__CxxFrameHandler3 {
  invoke void @may_throw() to label %shared unwind label %cleanup
cleanup:
  %pad = cleanuppad within none []
  br label %shared
shared:
  call void @may_throw()
  unreachable
}
