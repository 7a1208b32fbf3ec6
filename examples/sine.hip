extern "C" __attribute__((device)) float __ocml_sin_f32(float);

extern "C" __attribute__((global)) void sine(float *x) {
  unsigned i = __builtin_amdgcn_workitem_id_x();
  x[i] = __ocml_sin_f32(x[i]);
}
