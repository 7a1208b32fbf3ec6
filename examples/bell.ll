; A Bell pair, in QIR 2.
define i64 @main() "entry_point" "qir_profiles"="base_profile" "required_num_qubits"="2" "required_num_results"="1" {
  call void @__quantum__qis__h__body(ptr null)
  call void @__quantum__qis__cnot__body(ptr null, ptr inttoptr (i64 1 to ptr))
  call void @__quantum__qis__mz__body(ptr inttoptr (i64 1 to ptr), ptr null)
  call void @__quantum__rt__result_record_output(ptr null, ptr null)
  ret i64 0
}

declare void @__quantum__qis__h__body(ptr)
declare void @__quantum__qis__cnot__body(ptr, ptr)
declare void @__quantum__qis__mz__body(ptr, ptr) "irreversible"
declare void @__quantum__rt__result_record_output(ptr, ptr)

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"qir_major_version", i32 2}
