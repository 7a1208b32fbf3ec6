; from 22 to 3.2 spir
target triple = "spir"

define spir_func void @clear(ptr addrspace(4) %anywhere) {
  store i32 0, ptr addrspace(4) %anywhere
  ret void
}
