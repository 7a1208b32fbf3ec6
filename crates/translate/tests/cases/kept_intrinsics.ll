; from 22 to 15, 15 keep=llvm.ldexp.* keep=x86.aadd32 deny-warnings, 14 keep=llvm.ldexp keep=llvm.x86.*
target triple = "x86_64-unknown-linux-gnu"

define float @scale(float %x, ptr %count) {
  call void @llvm.x86.aadd32(ptr %count, i32 1)
  %scaled = call float @llvm.ldexp(float %x, i32 3)
  ret float %scaled
}
