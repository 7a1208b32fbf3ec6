; from 22 to 14, 22
target triple = "nvptx64-nvidia-cuda"

define void @unnamed(ptr %p) {
  %pair = cmpxchg ptr %p, i32 0, i32 1 monotonic monotonic
  ret void
}

define void @without_scopes(ptr %p) "target-cpu"="sm_52" {
  %pair = cmpxchg ptr %p, i32 0, i32 1 monotonic monotonic
  ret void
}
