; from 22 to 22 llvm.*
; edges: i16 as i64
target triple = "x86_64-unknown-linux-gnu"
define <2 x i16> @try.masked.load(<2 x i16> %a, <2 x i16> %b, <2 x i1> %c) {
  %p = alloca <2 x i16>
  store <2 x i16> %a, ptr %p
  %r = call <2 x i16> @llvm.masked.load(ptr align 4 %p, <2 x i1> %c, <2 x i16> %b)
  ret <2 x i16> %r
}

define <2 x i16> @try.masked.gather(<2 x i16> %a, <2 x i16> %b, <2 x i1> %c) {
  %p = alloca <2 x i16>
  store <2 x i16> %a, ptr %p
  %each = getelementptr i16, ptr %p, <2 x i32> <i32 1, i32 0>
  %r = call <2 x i16> @llvm.masked.gather(<2 x ptr> align 2 %each, <2 x i1> %c, <2 x i16> %b)
  ret <2 x i16> %r
}

define <2 x i16> @try.masked.expandload(<2 x i16> %a, <2 x i16> %b, <2 x i1> %c) {
  %p = alloca <2 x i16>
  store <2 x i16> %a, ptr %p
  %r = call <2 x i16> @llvm.masked.expandload(ptr %p, <2 x i1> %c, <2 x i16> %b)
  ret <2 x i16> %r
}

define <2 x i16> @try.masked.store(<2 x i16> %a, <2 x i16> %b, <2 x i1> %c) {
  %p = alloca <2 x i16>
  store <2 x i16> %a, ptr %p
  call void @llvm.masked.store(<2 x i16> %b, ptr align 4 %p, <2 x i1> %c)
  %r = load <2 x i16>, ptr %p
  ret <2 x i16> %r
}

define <2 x i16> @try.masked.scatter(<2 x i16> %a, <2 x i16> %b, <2 x i1> %c) {
  %p = alloca <2 x i16>
  store <2 x i16> %a, ptr %p
  %each = getelementptr i16, ptr %p, <2 x i32> <i32 1, i32 0>
  call void @llvm.masked.scatter(<2 x i16> %b, <2 x ptr> align 2 %each, <2 x i1> %c)
  %r = load <2 x i16>, ptr %p
  ret <2 x i16> %r
}

define <2 x i16> @try.masked.compressstore(<2 x i16> %a, <2 x i16> %b, <2 x i1> %c) {
  %p = alloca <2 x i16>
  store <2 x i16> %a, ptr %p
  call void @llvm.masked.compressstore(<2 x i16> %b, ptr %p, <2 x i1> %c)
  %r = load <2 x i16>, ptr %p
  ret <2 x i16> %r
}

define <2 x i16> @try.vp.load(<2 x i16> %a, <2 x i16> %b, <2 x i1> %c, i32 %d) {
  %p = alloca <2 x i16>
  store <2 x i16> %a, ptr %p
  %n = urem i32 %d, 3
  %v = call <2 x i16> @llvm.vp.load(ptr %p, <2 x i1> %c, i32 %n)
  %r = call <2 x i16> @llvm.vp.merge(<2 x i1> %c, <2 x i16> %v, <2 x i16> %b, i32 %n)
  ret <2 x i16> %r
}

define <2 x i16> @try.vp.gather(<2 x i16> %a, <2 x i16> %b, <2 x i1> %c, i32 %d) {
  %p = alloca <2 x i16>
  store <2 x i16> %a, ptr %p
  %each = getelementptr i16, ptr %p, <2 x i32> <i32 1, i32 0>
  %n = urem i32 %d, 3
  %v = call <2 x i16> @llvm.vp.gather(<2 x ptr> %each, <2 x i1> %c, i32 %n)
  %r = call <2 x i16> @llvm.vp.merge(<2 x i1> %c, <2 x i16> %v, <2 x i16> %b, i32 %n)
  ret <2 x i16> %r
}

define <2 x i16> @try.vp.store(<2 x i16> %a, <2 x i16> %b, <2 x i1> %c, i32 %d) {
  %p = alloca <2 x i16>
  store <2 x i16> %a, ptr %p
  %n = urem i32 %d, 3
  call void @llvm.vp.store(<2 x i16> %b, ptr %p, <2 x i1> %c, i32 %n)
  %r = load <2 x i16>, ptr %p
  ret <2 x i16> %r
}

define <2 x i16> @try.vp.scatter(<2 x i16> %a, <2 x i16> %b, <2 x i1> %c, i32 %d) {
  %p = alloca <2 x i16>
  store <2 x i16> %a, ptr %p
  %each = getelementptr i16, ptr %p, <2 x i32> <i32 1, i32 0>
  %n = urem i32 %d, 3
  call void @llvm.vp.scatter(<2 x i16> %b, <2 x ptr> %each, <2 x i1> %c, i32 %n)
  %r = load <2 x i16>, ptr %p
  ret <2 x i16> %r
}

define <2 x i16> @try.memcpy(<2 x i16> %a, <2 x i16> %b, i32 %c) {
  %p = alloca <2 x i16>
  store <2 x i16> %a, ptr %p
  %q = alloca <2 x i16>
  store <2 x i16> %b, ptr %q
  %n = and i32 %c, 3
  call void @llvm.memcpy(ptr %p, ptr %q, i32 %n, i1 0)
  %r = load <2 x i16>, ptr %p
  ret <2 x i16> %r
}

define <2 x i16> @try.memcpy.inline(<2 x i16> %a, <2 x i16> %b, i32 %c) {
  %p = alloca <2 x i16>
  store <2 x i16> %a, ptr %p
  %q = alloca <2 x i16>
  store <2 x i16> %b, ptr %q
  %n = and i32 %c, 3
  call void @llvm.memcpy.inline(ptr %p, ptr %q, i32 %n, i1 0)
  %r = load <2 x i16>, ptr %p
  ret <2 x i16> %r
}

define <2 x i16> @try.memmove(<2 x i16> %a, i1 %b) {
  %p = alloca <2 x i16>
  store <2 x i16> %a, ptr %p
  %q = getelementptr i8, ptr %p, i32 1
  %to = select i1 %b, ptr %p, ptr %q
  %from = select i1 %b, ptr %q, ptr %p
  call void @llvm.memmove(ptr %to, ptr %from, i32 3, i1 1)
  %r = load <2 x i16>, ptr %p
  ret <2 x i16> %r
}

define <2 x i16> @try.memset(<2 x i16> %a, i8 %b, i32 %c) {
  %p = alloca <2 x i16>
  store <2 x i16> %a, ptr %p
  %n = and i32 %c, 3
  call void @llvm.memset(ptr %p, i8 %b, i32 %n, i1 0)
  %r = load <2 x i16>, ptr %p
  ret <2 x i16> %r
}

define <2 x i16> @try.memset.inline(<2 x i16> %a, i8 %b, i32 %c) {
  %p = alloca <2 x i16>
  store <2 x i16> %a, ptr %p
  %n = and i32 %c, 3
  call void @llvm.memset.inline(ptr %p, i8 %b, i32 %n, i1 0)
  %r = load <2 x i16>, ptr %p
  ret <2 x i16> %r
}

define <2 x i16> @try.memset.pattern(<2 x i16> %a, i16 %b, i64 %c) {
  %p = alloca <2 x i16>
  store <2 x i16> %a, ptr %p
  %n = urem i64 %c, 3
  call void @llvm.experimental.memset.pattern(ptr %p, i16 %b, i64 %n, i1 0)
  %r = load <2 x i16>, ptr %p
  ret <2 x i16> %r
}

define i64 @try.ptrmask(i64 %a, i64 %b) {
  %p = inttoptr i64 %a to ptr
  %v = call ptr @llvm.ptrmask(ptr %p, i64 %b)
  %r = ptrtoint ptr %v to i64
  ret i64 %r
}

define i64 @try.load.relative(i32 %a) {
  %p = alloca i64
  %entry = getelementptr i8, ptr %p, i32 4
  store i32 %a, ptr %entry
  %v = call ptr @llvm.load.relative(ptr %p, i32 4)
  %start = ptrtoint ptr %p to i64
  %end = ptrtoint ptr %v to i64
  %r = sub i64 %end, %start
  ret i64 %r
}
