; from 17 to 16, 15, 14
@pick = ifunc void (), ptr addrspace(1) @choose

define ptr addrspace(1) @choose() addrspace(1) {
  ret ptr addrspace(1) null
}
