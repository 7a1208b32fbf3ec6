; from 22 to 22, 14, 8, 6, 3.9
; The old summary is stale: it lacks edges, and calls `count` read-only.
source_filename = "summary.c"

@count = internal global i32 0
@limit = global i32 9
@sink = global i32 0
@pinned = internal global i32 0, section "own"
@0 = private constant ptr @step
@other = alias i32 (i32), ptr @step

define i32 @step(i32 %n) nounwind {
  %count = load i32, ptr @count
  %limit = load i32, ptr @limit
  %next = call i32 @llvm.smin.i32(i32 %count, i32 %limit)
  store i32 %next, ptr @count
  store i32 %n, ptr @sink
  %result = tail call i32 @hot(i32 %next)
  ret i32 %result
}

define i32 @stays(ptr %callee) {
  call void %callee(ptr @0)
  %value = load volatile i32, ptr @pinned
  ret i32 %value
}

declare i32 @hot(i32)
declare i32 @llvm.smin.i32(i32, i32)

^0 = module: (path: "a.o", hash: (1, 2, 3, 4, 5))
^1 = gv: (name: "hot")
^2 = gv: (guid: 77)
^3 = gv: (name: "count")
^4 = gv: (name: "step", summaries: (function: (module: ^0, flags: (linkage: external), insts: 1, calls: ((callee: ^1, hotness: hot), (callee: ^2, hotness: critical)), refs: (readonly ^3))))
