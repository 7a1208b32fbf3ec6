; from 22 to 7 nvvm
@"not.spelled" = global i32 0, section "mine"

define void @kernel() align 16 {
  %old = atomicrmw add ptr @"not.spelled", i32 1 seq_cst
  call void @kernel() nobuiltin
  ret void
}
