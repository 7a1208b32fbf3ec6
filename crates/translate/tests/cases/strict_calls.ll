; from 10 to 10, 11
declare void @g()

define void @loose() {
  call void @g() strictfp
  ret void
}

define void @strict() strictfp {
  call void @g() strictfp
  ret void
}
