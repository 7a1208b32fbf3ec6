; from 22 to 21, 19, 17
declare void @plain()
declare void @together() convergent

define void @controlled() convergent {
  %token = call token @llvm.experimental.convergence.anchor()
  call void @plain() [ "convergencectrl"(token %token) ]
  call void @together() [ "convergencectrl"(token %token) ]
  ret void
}
