; from 18 to 22, 14, 12, 11
; shows: mul a0, a0, a1
target triple = "riscv64-unknown-linux-gnu"

define i64 @product(i64 %a, i64 %b) "target-cpu"="generic" "target-features"="+64bit,+c,+m,+zicsr,-zca,-zmmul,-zfh" {
  %product = mul i64 %a, %b
  ret i64 %product
}

define void @drafts() "target-cpu"="sifive-s76" "target-features"="+zbb,+experimental-zimop" "tune-cpu"="sifive-7-series" {
  ret void
}
