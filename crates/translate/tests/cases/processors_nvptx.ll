; from 18 to 7, 22
target triple = "nvptx64-nvidia-cuda"

define void @unread() "target-cpu"="sm_90" "target-features"="+ptx80,,satom" {
  ret void
}
