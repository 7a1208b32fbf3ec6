; from 22 to 22, 21, 11, 6, 3.9, 3.1
target datalayout = "e-m:l-p0:64:64:64:64-pu1(heap):64:64-p3:64:64:64:32-p4:64:64:64:32-ni:1:7-G1-P0-A0-Fn32-S128"

declare void @use(ptr addrspace(1), ptr addrspace(3))
