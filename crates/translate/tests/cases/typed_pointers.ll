; from 17 to 15, 14, 8
%list = type { i32, ptr }
%pair = type { i64, i64 }

@head = global %list { i32 1, ptr @head }
@handlers = global [2 x ptr] [ptr @store, ptr null]
@inside = global ptr getelementptr (i8, ptr @head, i64 8)
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @start, ptr null }]

declare ptr @malloc(i64)
declare void @take(ptr byval(%pair))

define void @store(ptr %p) {
  store i32 1, ptr %p, align 4
  ret void
}

define void @forward(ptr %p) {
  call void @store(ptr %p)
  ret void
}

define ptr @next(ptr %list) {
  %link = getelementptr %list, ptr %list, i32 0, i32 1
  %next = load ptr, ptr %link, align 8
  ret ptr %next
}

define void @start() {
entry:
  %memory = call ptr @malloc(i64 16)
  call void @take(ptr byval(%pair) %memory)
  %mismatched = call i32 @store(ptr %memory, i32 2)
  br label %loop
loop:
  %self = phi ptr [ %memory, %entry ], [ %again, %loop ]
  %again = load ptr, ptr %self, align 8
  indirectbr ptr blockaddress(@start, %loop), [label %loop]
}

!names = !{!0}
!0 = !{ptr @next, ptr null}
