; from 8 to 9, 7
define void @time() {
  %time = call { i64, i32 } @llvm.x86.rdtscp()
  ret void
}

declare { i64, i32 } @llvm.x86.rdtscp()
