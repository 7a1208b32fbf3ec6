; from 17 to 18, 17, 18 triple=aarch64-pc-windows-msvc, 20 triple=riscv64, 19 triple=riscv64, 11 triple=x86_64, 10 triple=x86_64, 17 assemble
target triple = "arm64-apple-macosx13.0.0"
declare void @inline() "probe-stack"="inline-asm"
declare void @named() "probe-stack"="__chkstk_darwin"
