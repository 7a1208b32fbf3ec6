; from 19 to 20, 18
@name = constant i8 0

define void @covered() {
  call void @llvm.instrprof.mcdc.parameters(ptr @name, i64 0, i32 8)
  ret void
}

declare void @llvm.instrprof.mcdc.parameters(ptr, i64, i32)
