// A kernel that needs no CUDA headers.
extern "C" __attribute__((global)) void scale(float *values, float factor, int count) {
  int index = __nvvm_read_ptx_sreg_ctaid_x() * __nvvm_read_ptx_sreg_ntid_x() + __nvvm_read_ptx_sreg_tid_x();
  if (index < count) values[index] *= factor;
}
