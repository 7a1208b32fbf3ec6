; from 16 to 16, 15, 8
define void @update(ptr %count, ptr %real, ptr %slot) {
  %a = atomicrmw udec_wrap ptr %count, i32 9 monotonic, align 4
  %b = atomicrmw fadd ptr %real, float 1.0 acq_rel, align 4
  %c = atomicrmw xchg ptr %slot, ptr %count seq_cst, align 8
  ret void
}
