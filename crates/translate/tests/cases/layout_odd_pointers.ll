; from 14 to 14, 13
target datalayout = "e-p1:20:32"

declare void @use(i8 addrspace(1)*)
