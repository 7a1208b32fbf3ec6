; from 22 to 14 qir-1, 16 qir-2
declare ptr @__quantum__rt__qubit_allocate_array(i64)
declare ptr @__quantum__rt__array_get_element_ptr_1d(ptr, i64)
declare void @__quantum__qis__x__ctl(ptr, ptr)
declare void @__quantum__qis__rzz__body(double, ptr, ptr)
declare void @__quantum__qis__mresetz__body(ptr, ptr)
declare void @__quantum__rt__result_record_output(ptr, ptr)
declare ptr @__quantum__rt__callable_create(ptr, ptr, ptr)

define void @program() {
  %register = call ptr @__quantum__rt__qubit_allocate_array(i64 2)
  %slot = call ptr @__quantum__rt__array_get_element_ptr_1d(ptr %register, i64 1)
  %qubit = load ptr, ptr %slot
  call void @__quantum__qis__x__ctl(ptr %register, ptr null)
  call void @__quantum__qis__rzz__body(double 0.5, ptr %qubit, ptr null)
  call void @__quantum__qis__mresetz__body(ptr %qubit, ptr inttoptr (i64 1 to ptr))
  call void @__quantum__rt__result_record_output(ptr inttoptr (i64 1 to ptr), ptr null)
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"qir_major_version", i32 2}
