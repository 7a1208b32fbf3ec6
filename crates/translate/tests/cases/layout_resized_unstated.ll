; from 9 to 10
target datalayout = "e-i64:64"
target triple = "x86_64-unknown-linux-gnu"

declare void @narrow(i8 addrspace(270)*)
