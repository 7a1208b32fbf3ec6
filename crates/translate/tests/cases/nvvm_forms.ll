; from 22 to 7 nvvm arch=sm_90 cuda=12.9, 7 nvvm arch=sm_90 cuda=11.8, 18 nvvm arch=sm_100 cuda=12.9
; ptx: cvta.shared::cluster.u64
; ptx: .maxclusterrank 4
; ptx: .param .align 16 .b8 kernel_param_1[16]
; ptx: cvta.param
target datalayout = "e-p3:32:32-p6:32:32-i64:64-i128:128-v16:16-v32:32-n16:32:64"

@tile = internal addrspace(3) global [4 x i32] zeroinitializer
@inside = internal alias void (ptr), ptr @mark
@outside = alias void (ptr), ptr @mark

declare i32 @personality(...)

define void @mark(ptr %out) noinline {
  store i32 1, ptr %out
  ret void
}

define ptx_kernel void @kernel(i1 %on, [4 x float] alignstack(16) %values, ptr byval(i64) align 8 "nvvm.grid_constant" %in,
    ptr %out) "nvvm.maxclusterrank"="4" "nvvm.maxnreg"="64" personality ptr @personality {
  %slot = alloca i64, addrspace(5)
  %parameter = addrspacecast ptr %in to ptr addrspace(101)
  %address = load i64, ptr addrspace(101) %parameter
  store volatile i64 %address, ptr addrspace(5) %slot
  %remote = inttoptr i64 %address to ptr addrspace(7)
  store [4 x float] %values, ptr addrspace(7) %remote
  call void @llvm.memcpy(ptr addrspace(7) %remote, ptr addrspace(3) @tile, i64 16, i1 false)
  call void asm sideeffect "prefetch.L2 [$0];", "l"(ptr %in)
  %pair = call { i1, <2 x half> } asm "@$2 setp.eq.b32 $0, $1, 0;", "=b,=r,b,1"(i1 %on, <2 x half> splat (half 1.0))
  store { i1, <2 x half> } %pair, ptr %out
  invoke void @inside(ptr %out) to label %done unwind label %cleanup
done:
  ret void
cleanup:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
}
