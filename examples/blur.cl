kernel void blur(global float4 *out, read_only image2d_t image, sampler_t sampler) {
  int i = get_global_id(0);
  out[i] = (read_imagef(image, sampler, (int2)(i, 0)) + read_imagef(image, sampler, (int2)(i, 1))) / 2;
}
