; from 17 to 14 declared
declare void @measure(ptr, ptr)

define void @run(ptr %qubit) {
  call void @measure(ptr %qubit, ptr inttoptr (i64 1 to ptr))
  ret void
}
