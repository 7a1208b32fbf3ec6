; from 22 to 12, 11, 11 strict, 6
define i32 @attached(ptr %to, ptr %from, i32 %x) {
  call void @llvm.memcpy(ptr %to, ptr %from, i64 8, i1 0), !mine !0
  %most = call i32 @llvm.smax(i32 %x, i32 0), !mine !0
  ret i32 %most
}

!0 = !{}
