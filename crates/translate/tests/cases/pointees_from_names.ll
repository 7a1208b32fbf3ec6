; from 22 to 14
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

%struct.particle = type { float, i32 }

@example = addrspace(1) global %struct.particle zeroinitializer

declare spir_func <4 x float> @_Z6vload4mPU3AS1Kf(i64, ptr addrspace(1))
declare spir_func i32 @_Z10atomic_addPU3AS3Vii(ptr addrspace(3), i32)
declare void @_ZNK2ns6Widget4drawERNS_6CanvasEPPc(ptr, ptr, ptr)

define spir_kernel void @step(ptr addrspace(1) %particles, ptr addrspace(1) %forces, ptr addrspace(1) %counts)
    !kernel_arg_type !0 !kernel_arg_base_type !1 {
  ret void
}

define void @shade(ptr addrspace(1) %colours, i32 %count, ptr addrspace(2) %particle) !arg_eltypes !2 {
  ret void
}

!0 = !{!"struct particle*", !"float4*", !"count_t*"}
!1 = !{!"struct particle*", !"float __attribute__((ext_vector_type(4)))*", !"ushort*"}
!2 = !{i32 0, <4 x half> zeroinitializer, i32 2, %struct.particle zeroinitializer}
