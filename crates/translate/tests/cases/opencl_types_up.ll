; from 14 to 15, 17, 3.2 spir
target triple = "spir64"

%opencl.image3d_wo_t = type opaque
%opencl.sampler_t = type opaque
%opencl.event_t = type opaque

declare spir_func i32 @_Z15get_image_width14ocl_image3d_wo(%opencl.image3d_wo_t addrspace(1)*)

define spir_kernel void @kernel(%opencl.image3d_wo_t addrspace(1)* %image, %opencl.sampler_t addrspace(2)* nocapture readnone %sampler) {
  %event = alloca %opencl.event_t*
  store %opencl.event_t* null, %opencl.event_t** %event
  %width = call spir_func i32 @_Z15get_image_width14ocl_image3d_wo(%opencl.image3d_wo_t addrspace(1)* %image)
  ret void
}
