; from 22 to 21, 19, 18
; The back end's own loops call `llvm.maxnum` and `llvm.maximum`, which fail on `fp128`.
target triple = "x86_64-unknown-linux-gnu"

define void @extremes(ptr %p, fp128 %x) {
  atomicrmw fmax ptr %p, fp128 %x monotonic, align 16
  atomicrmw fmaximum ptr %p, fp128 %x monotonic, align 16
  ret void
}
