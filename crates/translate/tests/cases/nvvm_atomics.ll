; from 22 to 7 nvvm, 7 nvvm arch=sm_60 cuda=11.8, 18 nvvm arch=sm_100 cuda=12.9
; ptx: .sys.inc.u32
; ptx: .cta.add.u32
define ptx_kernel void @kernel(ptr %p) {
  %double = atomicrmw fadd ptr %p, double 1.0 syncscope("device") acquire
  %up = atomicrmw uinc_wrap ptr %p, i32 9 release
  %down = atomicrmw udec_wrap ptr %p, i32 9 monotonic
  %plain = atomicrmw umin ptr %p, i64 9 monotonic
  %nand = atomicrmw nand ptr %p, i32 9 monotonic
  %first = cmpxchg ptr %p, i32 0, i32 1 release acquire
  %second = cmpxchg ptr %p, i16 0, i16 1 monotonic acquire
  %native = atomicrmw add ptr %p, i32 1 syncscope("device") monotonic
  %sequential = atomicrmw sub ptr %p, i32 1 syncscope("block") seq_cst
  %loaded = load atomic ptr, ptr %p syncscope("cluster") acquire, align 8
  store atomic i8 1, ptr %loaded seq_cst, align 1
  fence acq_rel
  ret void
}
