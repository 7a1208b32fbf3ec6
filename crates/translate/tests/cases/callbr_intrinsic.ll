; from 22 to 23, 21
define void @end(i1 %lives) {
  callbr void @llvm.amdgcn.kill(i1 %lives) to label %alive [label %dead]
alive:
  ret void
dead:
  unreachable
}
