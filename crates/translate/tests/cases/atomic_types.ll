; from 23 to 23, 22, 21, 19, 18, 9, 8, 3.9, 3.8
define void @types(ptr %p, <2 x float> %floats, <2 x i16> %shorts) {
  load atomic <2 x i16>, ptr %p monotonic, align 4
  store atomic float 1.0, ptr %p monotonic, align 4
  cmpxchg ptr %p, ptr null, ptr %p monotonic monotonic, align 8
  atomicrmw xchg ptr %p, float 1.0 monotonic, align 4
  atomicrmw xchg ptr %p, <2 x i16> %shorts monotonic, align 4
  atomicrmw fadd ptr %p, <2 x float> %floats monotonic, align 8
  atomicrmw add ptr %p, <2 x i16> %shorts monotonic, align 4
  ret void
}
