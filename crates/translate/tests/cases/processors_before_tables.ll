; from 3.7 to 3.6, 3.8, 14, 3.7 assemble
target triple = "x86_64-unknown-linux-gnu"

define void @unknown() "target-cpu"="k9" "target-features"="+sse4.2,+turbo,+xsave,+gfni" {
  ret void
}

define void @too_new() "target-cpu"="znver1" {
  ret void
}
