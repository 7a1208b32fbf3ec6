; from 15 to 16, 14
define void @elsewhere() {
  %slot = alloca i32, addrspace(1)
  ret void
}
