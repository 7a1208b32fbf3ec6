; from 22 to 7
target triple = "nvptx64-nvidia-cuda"

define void @ignored() "target-cpu"="sm_90" "target-features"="+ptx80,+sm_90" {
  ret void
}
