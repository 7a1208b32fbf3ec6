; from 12 to 13, 11
define void @id() {
  %id = call i64 @llvm.bpf.btf.type.id(i32 0, i64 0)
  ret void
}

declare i64 @llvm.bpf.btf.type.id(i32, i64)
