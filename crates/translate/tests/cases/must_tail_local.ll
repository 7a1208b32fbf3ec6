; from 14 to 6, 5
; returns: 42
; opt: -O2
target triple = "x86_64-unknown-linux-gnu"

@kept = internal global i32 0
@llvm.compiler.used = appending global [1 x i8*] [i8* bitcast (i32* @kept to i8*)], section "llvm.metadata"

define internal i32 @times_seven(i32 %x) noinline {
  %product = mul i32 %x, 7
  ret i32 %product
}

define i32 @pass(i32 %x) noinline {
  %passed = musttail call i32 @times_seven(i32 %x)
  ret i32 %passed
}

define i32 @main() {
  %status = call i32 @pass(i32 6)
  ret i32 %status
}
