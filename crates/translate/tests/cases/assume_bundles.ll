; from 22 to 21, 20, 15, 11
declare void @llvm.assume(i1)

define void @f(ptr %p, ptr %q, i64 %n) {
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 %n), "dereferenceable"(ptr %p, i64 %n), "dereferenceable"(ptr %q, i64 4) ]
  call void @llvm.assume(i1 true) [ "separate_storage"(ptr %p, ptr %q), "ignore"() ]
  call void %p() [ "kcfi"(i32 1) ]
  ret void
}
