; from 22 to 7 nvvm
define void @kernel(ptr %p) {
  %double = atomicrmw fadd ptr %p, double 1.0 syncscope("device") acquire
  %up = atomicrmw uinc_wrap ptr %p, i32 9 release
  %down = atomicrmw udec_wrap ptr %p, i32 9 monotonic
  %plain = atomicrmw umin ptr %p, i64 9 monotonic
  %nand = atomicrmw nand ptr %p, i32 9 monotonic
  %first = cmpxchg ptr %p, i32 0, i32 1 release acquire
  %second = cmpxchg ptr %p, i16 0, i16 1 monotonic acquire
  fence acq_rel
  ret void
}
