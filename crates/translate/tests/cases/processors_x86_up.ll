; from 6 to 7, 14, 22
; shows: crc32l
target triple = "x86_64-unknown-linux-gnu"

declare i32 @llvm.x86.sse42.crc32.32.32(i32, i32)

define i32 @checksum(i32 %a, i32 %b) "target-features"="+sse4.2" {
  %sum = call i32 @llvm.x86.sse42.crc32.32.32(i32 %a, i32 %b)
  ret i32 %sum
}

define void @has_it_anyway() "target-cpu"="nehalem" "target-features"="+sse4.2" {
  ret void
}

define void @renamed() "target-cpu"="icelake" "target-features"="+ibt,+mpx,-3dnow" {
  ret void
}

define void @off_again() "target-features"="+avx512f,-sse4.1" {
  ret void
}
