; from 22 to 17
; edges:
target triple = "x86_64-unknown-linux-gnu"
define i128 @try.xchg(i128 %a, i128 %b) {
  %p = alloca i128, align 16
  store i128 %a, ptr %p
  atomicrmw xchg ptr %p, i128 %b seq_cst
  %r = load i128, ptr %p
  ret i128 %r
}

define i128 @try.add(i128 %a, i128 %b) {
  %p = alloca i128, align 16
  store i128 %a, ptr %p
  atomicrmw add ptr %p, i128 %b seq_cst
  %r = load i128, ptr %p
  ret i128 %r
}

define i128 @try.sub(i128 %a, i128 %b) {
  %p = alloca i128, align 16
  store i128 %a, ptr %p
  atomicrmw sub ptr %p, i128 %b seq_cst
  %r = load i128, ptr %p
  ret i128 %r
}

define i128 @try.and(i128 %a, i128 %b) {
  %p = alloca i128, align 16
  store i128 %a, ptr %p
  atomicrmw and ptr %p, i128 %b seq_cst
  %r = load i128, ptr %p
  ret i128 %r
}

define i128 @try.nand(i128 %a, i128 %b) {
  %p = alloca i128, align 16
  store i128 %a, ptr %p
  atomicrmw nand ptr %p, i128 %b seq_cst
  %r = load i128, ptr %p
  ret i128 %r
}

define i128 @try.or(i128 %a, i128 %b) {
  %p = alloca i128, align 16
  store i128 %a, ptr %p
  atomicrmw or ptr %p, i128 %b seq_cst
  %r = load i128, ptr %p
  ret i128 %r
}

define i128 @try.xor(i128 %a, i128 %b) {
  %p = alloca i128, align 16
  store i128 %a, ptr %p
  atomicrmw xor ptr %p, i128 %b seq_cst
  %r = load i128, ptr %p
  ret i128 %r
}

define i128 @try.max(i128 %a, i128 %b) {
  %p = alloca i128, align 16
  store i128 %a, ptr %p
  atomicrmw max ptr %p, i128 %b seq_cst
  %r = load i128, ptr %p
  ret i128 %r
}

define i128 @try.min(i128 %a, i128 %b) {
  %p = alloca i128, align 16
  store i128 %a, ptr %p
  atomicrmw min ptr %p, i128 %b seq_cst
  %r = load i128, ptr %p
  ret i128 %r
}

define i128 @try.umax(i128 %a, i128 %b) {
  %p = alloca i128, align 16
  store i128 %a, ptr %p
  atomicrmw umax ptr %p, i128 %b seq_cst
  %r = load i128, ptr %p
  ret i128 %r
}

define i128 @try.umin(i128 %a, i128 %b) {
  %p = alloca i128, align 16
  store i128 %a, ptr %p
  atomicrmw umin ptr %p, i128 %b seq_cst
  %r = load i128, ptr %p
  ret i128 %r
}
