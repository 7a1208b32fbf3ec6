; from 22 to 22, 21, 3.4, 3.3
define i64 @address(ptr addrspace(1) %p) {
  %flat = addrspacecast ptr addrspace(1) %p to ptr
  %address = ptrtoaddr ptr %flat to i64
  ret i64 %address
}
