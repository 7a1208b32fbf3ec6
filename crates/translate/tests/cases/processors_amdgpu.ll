; from 22 to 16, 14
target triple = "amdgcn-amd-amdhsa"

define void @new() "target-cpu"="gfx1100" "target-features"="+gws" {
  ret void
}

define void @old() "target-cpu"="gfx900" "target-features"="+gws,+dpp" {
  ret void
}
