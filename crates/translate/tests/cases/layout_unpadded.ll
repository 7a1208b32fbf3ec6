; from 10 to 11
target datalayout = "E-m:e-p:64:64-i64:64-n32:64-S128"
target triple = "bpfeb"

@wide = global [1 x i136] [i136 1]
