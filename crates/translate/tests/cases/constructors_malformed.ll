; from 2.8 to 2.9, 3.0
@llvm.global_ctors = appending global [1 x { i1, void ()* }] [{ i1, void ()* } { i1 1, void ()* @start }]

define void @start() {
  ret void
}
