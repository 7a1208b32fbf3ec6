; from 17 to 14
%big = type { i64, i64 }

@shared = addrspace(3) global float 0.0
@flat = global ptr addrspacecast (ptr addrspace(3) @shared to ptr)
@distance = global i64 sub (i64 ptrtoint (ptr @flat to i64), i64 ptrtoint (ptr @variadic to i64))

declare void @variadic(i32, ...)
declare swiftcc void @may_fail(ptr swifterror)
declare <2 x i16> @llvm.masked.load.v2i16.p0(ptr, i32, <2 x i1>, <2 x i16>)
declare <2 x i16> @llvm.masked.gather.v2i16.v2p0(<2 x ptr>, i32, <2 x i1>, <2 x i16>)
declare ptr @llvm.preserve.array.access.index.p0.p0(ptr, i32, i32)

define { ptr, i1 } @exchange(ptr %slot, ptr %list) {
  %cell = alloca i32
  %error = alloca swifterror ptr
  call swiftcc void @may_fail(ptr swifterror %error)
  %old = atomicrmw xchg ptr %slot, ptr %cell monotonic
  %pair = cmpxchg ptr %slot, ptr %cell, ptr %old monotonic monotonic
  %seen = extractvalue { ptr, i1 } %pair, 0
  %again = insertvalue { ptr, i1 } %pair, ptr %cell, 0
  %next = va_arg ptr %cell, ptr
  call void (i32, ...) @variadic(i32 1, ptr byval(%big) %cell, ptr %cell)
  call void asm "", "*m"(ptr elementtype(i16) %cell)
  %far = addrspacecast ptr %cell to ptr addrspace(1)
  store i8 0, ptr addrspace(1) %far
  ret { ptr, i1 } %again
}

define <2 x i16> @lanes(ptr %p, <2 x i1> %mask) {
  %cell = alloca i64
  %places = insertelement <2 x ptr> <ptr @flat, ptr null>, ptr %cell, i32 1
  %place = extractelement <2 x ptr> %places, i32 0
  %near = call <2 x i16> @llvm.masked.load.v2i16.p0(ptr %place, i32 2, <2 x i1> %mask, <2 x i16> undef)
  %far = call <2 x i16> @llvm.masked.gather.v2i16.v2p0(<2 x ptr> %places, i32 2, <2 x i1> %mask, <2 x i16> %near)
  %element = call ptr @llvm.preserve.array.access.index.p0.p0(ptr elementtype([4 x i32]) %p, i32 1, i32 2)
  ret <2 x i16> %far
}

define void @jump(ptr %target) {
  store i16 0, ptr %target
  indirectbr ptr %target, [label %out]
out:
  ret void
}

define void @deep(ptr %p0) {
  %p1 = load ptr, ptr %p0
  %p2 = load ptr, ptr %p1
  %p3 = load ptr, ptr %p2
  %p4 = load ptr, ptr %p3
  %p5 = load ptr, ptr %p4
  %p6 = load ptr, ptr %p5
  %p7 = load ptr, ptr %p6
  %p8 = load ptr, ptr %p7
  %p9 = load ptr, ptr %p8
  store ptr %p9, ptr %p9
  ret void
}

define void @callbacks(ptr %outer) {
  %inner = call ptr %outer(ptr %outer)
  %innermost = call ptr %inner(ptr @shared_cell)
  call void %innermost(ptr @shared_cell)
  ret void
}

@shared_cell = global i16 0

; After its function, since LLVM 14 cannot parse it before.
define ptr @equivalent() {
  ret ptr dso_local_equivalent @variadic
}
