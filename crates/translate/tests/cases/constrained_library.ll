; from 22 to 17, 14
; shows: floorf128
; These back ends heed the intrinsic, but would call the function for `x86_fp80`.
target triple = "x86_64-unknown-linux-gnu"

define fp128 @whole(fp128 %x) strictfp {
  %whole = call fp128 @llvm.experimental.constrained.floor(fp128 %x, metadata !"fpexcept.strict")
  ret fp128 %whole
}
