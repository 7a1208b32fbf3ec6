; from 3.5 to 3.5, 3.6
declare void @llvm.own(metadata)

define void @f(i32 %a, i32 %b) {
  call void @llvm.own(metadata !{i32 %a, i32 %b})
  ret void
}
