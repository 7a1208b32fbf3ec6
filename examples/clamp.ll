; Opaque pointers, `memory(...)`, `captures(...)`, `nuw` on an address and `llvm.smax`: LLVM 7 has none of them.
define i32 @clamp(ptr captures(none) %values, i64 %index) memory(argmem: read) {
  %address = getelementptr inbounds nuw i32, ptr %values, i64 %index
  %value = load i32, ptr %address, align 4
  %clamped = call i32 @llvm.smax.i32(i32 %value, i32 0)
  ret i32 %clamped
}

declare i32 @llvm.smax.i32(i32, i32)
