; from 22 to 18, 17, 13
; returns: 42
; opt: -O2
target triple = "x86_64-unknown-linux-gnu"

@bytes = global [16 x i8] c"\82\00\00\14\00\00\00\00\00\00\00\00\00\00\00\00", align 16

define i32 @loaded(ptr %p) noinline {
  %whole = load { <4 x i24> }, ptr %p, align 4, !noundef !0
  %lanes = extractvalue { <4 x i24> } %whole, 0
  %lane = extractelement <4 x i24> %lanes, i32 1
  %result = zext i24 %lane to i32
  ret i32 %result
}

define i32 @cast(ptr %p) noinline {
  %byte = load i8, ptr %p, !noundef !0
  %lanes = bitcast i8 %byte to <2 x i4>
  %wide = zext <2 x i4> %lanes to <2 x i32>
  %result = extractelement <2 x i32> %wide, i32 1
  ret i32 %result
}

define internal i1 @second(<8 x i1> %mask) {
  %lane = extractelement <8 x i1> %mask, i32 1
  ret i1 %lane
}

define i32 @passed(ptr %p) noinline {
  %mask = load <8 x i1>, ptr %p, !noundef !0
  %lane = call i1 @second(<8 x i1> %mask)
  %result = select i1 %lane, i32 12, i32 0
  ret i32 %result
}

define void @stored(ptr %p, i4 %lane) noinline {
  %old = load <2 x i4>, ptr %p
  %new = insertelement <2 x i4> %old, i4 %lane, i32 1
  store <2 x i4> %new, ptr %p
  ret void
}

define i32 @selected(i8 %bits, <8 x i32> %lanes) {
  %mask = bitcast i8 %bits to <8 x i1>
  %some = select <8 x i1> %mask, <8 x i32> %lanes, <8 x i32> zeroinitializer
  %result = extractelement <8 x i32> %some, i32 1
  ret i32 %result
}

define i32 @main() {
  %twenty = call i32 @loaded(ptr @bytes)
  %eight = call i32 @cast(ptr @bytes)
  %twelve = call i32 @passed(ptr @bytes)
  call void @stored(ptr @bytes, i4 0)
  %two = load volatile i8, ptr @bytes
  %wide = zext i8 %two to i32
  %a = add i32 %twenty, %eight
  %b = add i32 %twelve, %wide
  %status = add i32 %a, %b
  ret i32 %status
}

!0 = !{}
