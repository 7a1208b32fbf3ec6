; from 17 to 14
; returns: 9
target triple = "x86_64-unknown-linux-gnu"

%node = type { ptr, [2 x ptr], ptr }
%outer = type { %node, i8 }

@number = global i32 9
@real = global double 1.0
@first = global %node { ptr @first, [2 x ptr] [ptr @number, ptr null], ptr @read }
@nested = global [1 x [1 x ptr]] [[1 x ptr] [ptr @real]]
@slot = global ptr getelementptr (%node, ptr @first, i64 0, i32 1, i64 0)
@other_name = alias i32, ptr @number
@picked = ifunc i32 (ptr), ptr @pick
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @start, ptr null }]

declare ptr @strchr(ptr, i32)
declare void @llvm.lifetime.start.p0(i64, ptr)

define void @start() {
  ret void
}

define ptr @pick() {
  ret ptr @read
}

define i32 @read(ptr %cell) {
  %value = load i32, ptr %cell
  ret i32 %value
}

define void @takes_any(ptr %mixed, ptr %agreed) {
  ret void
}

define ptr @pass_down(ptr %p) {
  %same = call ptr @pass_further(ptr %p)
  ret ptr %same
}

define ptr @pass_further(ptr %p) {
  ret ptr %p
}

define i1 @compare(ptr %known, ptr %unknown) {
  store i64 0, ptr %known
  %same = icmp eq ptr %known, %unknown
  %none = icmp eq ptr null, %known
  ret i1 %same
}

define void @first_field(ptr %outer) {
  %tag = getelementptr %outer, ptr %outer, i64 0, i32 1
  %next = load ptr, ptr %outer
  %step = getelementptr ptr, ptr %next, i64 1
  ret void
}

define i32 @main(i32 %count, ptr %arguments) {
  %local = alloca [2 x ptr]
  call void @llvm.lifetime.start.p0(i64 16, ptr %local)
  %second = getelementptr [2 x ptr], ptr %local, i64 0, i64 1
  store ptr @real, ptr %second
  call void @takes_any(ptr @number, ptr @real)
  call void @takes_any(ptr @real, ptr @real)
  %field = load ptr, ptr @slot
  %cell = load ptr, ptr %field
  %same = call ptr @pass_down(ptr %cell)
  %is_many = icmp sgt i32 %count, 5
  %chosen = select i1 %is_many, ptr @real, ptr %same
  %frozen = freeze ptr %chosen
  %method_slot = getelementptr %node, ptr @first, i64 0, i32 2
  %method = load ptr, ptr %method_slot
  %status = call i32 %method(ptr %frozen)
  ret i32 %status
}

!mine = !{!0}
!0 = !{ptr getelementptr (i16, ptr @number, i64 1), ptr null}
