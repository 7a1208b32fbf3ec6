; from 16 to 16, 15, 11, 10, 3.7
declare void @llvm.assume(i1)

define void @check(ptr %f) {
  call void @llvm.assume(i1 true) [ "nonnull"(ptr %f) ]
  notail call void %f() [ "kcfi"(i32 1) ]
  ret void
}
