; from 8 to 7, 9
; returns: 8
@status = global i32 1
@llvm.global_ctors = appending global [1 x { i32, void ()* }] [{ i32, void ()* } { i32 65535, void ()* @start }]

define void @start() {
  store i32 8, i32* @status
  ret void
}

define i32 @main() {
  %status = load i32, i32* @status
  ret i32 %status
}
