; from 14 to 13, 12, 12 triple=nvptx64-nvidia-cuda
define i64 @add(i64* %p) {
  %old = atomicrmw add i64* %p, i64 1 monotonic, align 4
  ret i64 %old
}
