; from 23 to 22, 12, 11, 10, 7
target triple = "x86_64-unknown-linux-gnu"

declare void @weaker(ptr dereferenceable(4)) denormal_fpenv(float: preservesign)
declare void @tuned() "frame-pointer"="non-leaf" "probe-stack"="inline-asm" "target-cpu"="x86-64-v3" "target-features"="+cx8,+sse2"
