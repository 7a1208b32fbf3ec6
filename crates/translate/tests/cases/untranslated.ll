; from 14 to 13, 12
declare void @llvm.mine(metadata)

define void @list(i32 %x) {
  call void @llvm.mine(metadata !DIArgList(i32 %x))
  ret void
}
