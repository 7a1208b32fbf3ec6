; from 22 to 22 llvm.*
target triple = "x86_64-unknown-linux-gnu"

@own = thread_local global i32 0

define void @hints(ptr %p, i32 %x, i1 %c) {
  %slot = alloca i32
  call void @llvm.donothing()
  call void @llvm.sideeffect()
  call void @llvm.assume(i1 %c)
  call void @llvm.lifetime.start(ptr %slot)
  call void @llvm.lifetime.end(ptr %slot)
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  call void @llvm.prefetch(ptr %p, i32 0, i32 0, i32 1)
  call void @llvm.var.annotation(ptr %p, ptr null, ptr null, i32 0, ptr null)
  call void @llvm.codeview.annotation(metadata !{})
  call void (...) @llvm.fake.use(i32 %x)
  call void (...) @llvm.objc.clang.arc.use(ptr %p)
  call void (...) @llvm.objc.clang.arc.noop.use(ptr %p)
  call void @llvm.pseudoprobe(i64 1, i64 1, i32 0, i64 -1)
  call void @llvm.pcmarker(i32 1)
  call void @llvm.ubsantrap(i8 1)
  call void @llvm.debugtrap()
  %region = call ptr @llvm.invariant.start(i64 4, ptr %p)
  call void @llvm.invariant.end(ptr %region, i64 4, ptr %p)
  %a = call ptr @llvm.threadlocal.address(ptr @own)
  %b = call ptr @llvm.ptr.annotation(ptr %a, ptr null, ptr null, i32 0, ptr null)
  %d = call ptr @llvm.launder.invariant.group(ptr %b)
  %e = call ptr @llvm.strip.invariant.group(ptr %d)
  %f = call ptr @llvm.preserve.static.offset(ptr %e)
  %g = call i32 @llvm.ssa.copy(i32 %x)
  %h = call i32 @llvm.expect(i32 %g, i32 1)
  %i = call i32 @llvm.expect.with.probability(i32 %h, i32 1, double 0.5)
  %j = call i32 @llvm.annotation(i32 %i, ptr null, ptr null, i32 0)
  %most = call i32 @llvm.objectsize(ptr %p, i1 0, i1 0, i1 0)
  %least = call i32 @llvm.objectsize(ptr %p, i1 1, i1 0, i1 0)
  %k = call i1 @llvm.experimental.widenable.condition()
  %l = call i1 @llvm.allow.runtime.check(metadata !"check")
  %m = call i1 @llvm.allow.ubsan.check(i8 1)
  %n = call i1 @llvm.public.type.test(ptr %p, metadata !"type")
  call void (...) @use(ptr %region, ptr %f, i32 %j, i32 %most, i32 %least, i1 %k, i1 %l, i1 %m, i1 %n)
  ret void
}

declare void @use(...)

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}

define i32 @landing() {
  %result = callbr i32 asm "", "=r,!i"() to label %next [label %other]
next:
  ret i32 %result
other:
  %landed = call i32 @llvm.callbr.landingpad(i32 %result)
  ret i32 %landed
}
