; from 22 to 22, 18
define void @touch(ptr %p) {
  store i32 0, ptr %p
  ret void
}

^0 = module: (path: "a.o", hash: (0, 0, 0, 0, 0))
^1 = gv: (name: "touch", summaries: (function: (module: ^0, flags: (linkage: external), insts: 2, params: ((param: 0, offset: [0, 3])))))
