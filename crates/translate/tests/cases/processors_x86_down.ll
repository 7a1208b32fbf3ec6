; from 22 to 22, 21, 17, 7
; shows: vaddps %zmm1, %zmm0, %zmm0
target triple = "x86_64-unknown-linux-gnu"

define <16 x float> @wide(<16 x float> %a, <16 x float> %b) "min-legal-vector-width"="512" "target-cpu"="x86-64-v4" {
  %sum = fadd <16 x float> %a, %b
  ret <16 x float> %sum
}

define void @everyday() "target-cpu"="x86-64" "target-features"="+cmov,+crc32,+cx8,+sse4.2,+x87,-amx-tile" "tune-cpu"="generic" {
  ret void
}

define void @narrow_without_evex512() "target-cpu"="haswell" "target-features"="+avx512f" {
  ret void
}

define void @made_up() "target-cpu"="z80" "target-features"="+turbo,-sse3" "tune-cpu"="z80" {
  ret void
}

define void @hardened() "target-features"="+lvi-cfi,+retpoline-indirect-calls,+seses,-seses" {
  ret void
}

define void @no_whole_turned_off() "target-cpu"="" "target-features"="+retpoline-external-thunk,-retpoline-indirect-calls" {
  ret void
}
