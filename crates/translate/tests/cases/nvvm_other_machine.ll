; from 22 to 7 nvvm
target triple = "x86_64-unknown-linux-gnu"
