; from 22 to 14, 15, 17
target triple = "spir64"

declare spir_func <4 x i32> @_Z11read_imagei14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), target("spirv.Sampler"), <2 x i32>)
declare spir_func void @_Z17wait_group_eventsiP9ocl_event(i32, ptr)
declare spir_func void @sample(target("spirv.SampledImage", float, 1, 0, 0, 0, 0, 0, 0))

define spir_kernel void @kernel(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, target("spirv.Sampler") %sampler, i32 %x) {
  %event = alloca target("spirv.Event")
  store target("spirv.Event") zeroinitializer, ptr %event
  call spir_func void @_Z17wait_group_eventsiP9ocl_event(i32 1, ptr %event)
  %column = freeze i32 %x
  %place = insertelement <2 x i32> zeroinitializer, i32 %column, i32 0
  %pixel = call spir_func <4 x i32> @_Z11read_imagei14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, target("spirv.Sampler") %sampler, <2 x i32> %place)
  ret void
}
