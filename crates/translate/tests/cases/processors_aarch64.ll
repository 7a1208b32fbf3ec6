; from 22 to 18, 11, 6
target triple = "aarch64-unknown-linux-gnu"

define void @everyday() "target-cpu"="generic" "target-features"="+fp-armv8,+neon,+outline-atomics,+v8a,-fmv" {
  ret void
}

define void @implied() "target-features"="+v9a,+aes,+pauth" {
  ret void
}

define void @no_vectors() "target-cpu"="neoverse-v2" "target-features"="-fp-armv8" {
  ret void
}

define void @alias() "target-cpu"="apple-a7" {
  ret void
}
