; from 22 to 9, 14, 17, 20
; llc: -mcpu=sm_70 -mattr=+ptx60
; shows: membar.gl
; shows: .cas.b32
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr %flag, ptr %count) "target-cpu"="sm_70" {
  %seen = load atomic i32, ptr %flag acquire, align 4
  %old = atomicrmw add ptr %count, i8 1 monotonic
  %pair = cmpxchg ptr %flag, i32 %seen, i32 1 syncscope("device") release monotonic
  fence syncscope("block") seq_cst
  ret void
}
