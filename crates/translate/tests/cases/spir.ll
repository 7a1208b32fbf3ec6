; from 22 to 3.2 spir
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

declare spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32)
declare spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), target("spirv.Sampler"), <2 x i32>)
declare spir_func i32 @_Z15get_image_width14ocl_image2d_ro(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0))
declare spir_func i32 @_Z15get_image_width14ocl_image2d_wo(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 1))

define spir_kernel void @kernel(ptr addrspace(1) %out, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %from,
    target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 1) %to) !kernel_arg_addr_space !0 !kernel_arg_type !1 !reqd_work_group_size !0 {
  %sampler = call spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32 20)
  %first = call spir_func i32 @_Z15get_image_width14ocl_image2d_ro(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %from)
  %second = call spir_func i32 @_Z15get_image_width14ocl_image2d_wo(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 1) %to)
  %width = call i32 @llvm.smin(i32 %first, i32 %second)
  %place = insertelement <2 x i32> zeroinitializer, i32 %width, i32 0
  %pixel = call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %from, target("spirv.Sampler") %sampler, <2 x i32> %place)
  %red = extractelement <4 x float> %pixel, i32 0
  %whole = call float @llvm.floor(float %red)
  store float %whole, ptr addrspace(1) %out
  ret void
}

!0 = !{i32 1, i32 1, i32 1}
!1 = !{!"float*", !"image2d_t", !"image2d_t"}
