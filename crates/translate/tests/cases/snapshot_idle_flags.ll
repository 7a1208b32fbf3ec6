; from 23 to 23, 14
target triple = "x86_64-unknown-linux-gnu"

define ptr @flat(ptr addrspace(3) %p) {
  %q = addrspacecast nonnull ptr addrspace(3) %p to ptr
  ret ptr %q
}

!llvm.module.flags = !{!0, !1, !2}
!0 = !{i32 1, !"thread-model", !"single"}
!1 = !{i32 1, !"exception-model", !"none"}
!2 = !{i32 1, !"long-double-type", !"x86_fp80"}
