; from 22 to 17, 17 triple=aarch64-unknown-linux-gnu, 17 triple=m68k-unknown-linux-gnu
target triple = "x86_64-unknown-linux-gnu"

define i128 @by_feature(ptr %p) "target-features"="-cx16,+cx16" {
  %value = load atomic i128, ptr %p unordered, align 16
  ret i128 %value
}

define i128 @by_processor(ptr %p) "target-cpu"="core2" {
  %value = load atomic i128, ptr %p unordered, align 16
  %wider = load atomic i256, ptr %p unordered, align 32
  ret i128 %value
}

define i128 @without(ptr addrspace(1) %p) "target-cpu"="core2" "target-features"="-cx16" {
  %value = load atomic i128, ptr addrspace(1) %p unordered, align 16
  ret i128 %value
}
