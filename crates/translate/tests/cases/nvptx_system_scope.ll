; from 23 to 9, 14, 21, 22
; llc: -mcpu=sm_70 -mattr=+ptx60
; shows: atom.sys.add.u32
; shows: atom.sys.global.max.u64
; shows: atom.sys.add.f32
; shows: sys.cas.b32
; shows: sys.cas.b64
; shows: membar.sys
; shows: membar.gl
; never: atom.cas
; never: atom.relaxed.cas
target triple = "nvptx64-nvidia-cuda"

define void @update(ptr %p, ptr addrspace(1) %global, ptr addrspace(3) %shared) "target-cpu"="sm_70" {
  %difference = atomicrmw sub ptr %p, i32 1 seq_cst
  %largest = atomicrmw umax ptr addrspace(1) %global, i64 2 monotonic
  %sum = atomicrmw fadd ptr %p, float 1.0 monotonic
  %looped = atomicrmw nand ptr %p, i32 3 monotonic
  %narrow = cmpxchg ptr %p, i8 0, i8 1 monotonic monotonic
  %pointer = cmpxchg ptr %p, ptr null, ptr %p acquire monotonic
  %in_gpu = atomicrmw or ptr %p, i32 4 syncscope("device") release
  %in_block = atomicrmw add ptr addrspace(3) %shared, i32 5 monotonic
  ret void
}
