; from 22 to 10, 9, 8
; shows: vadd.f32
; shows: __aeabi_dadd
target triple = "thumbv7em-unknown-none-eabihf"

define float @single(float %a, float %b, double %c, ptr %d) "target-features"="+vfp4d16sp" {
  %sum = fadd float %a, %b
  %twice = fadd double %c, %c
  store double %twice, ptr %d, align 8
  ret float %sum
}

define void @no_unit() "target-cpu"="cortex-m4" "target-features"="-fpregs" {
  ret void
}

define void @half_the_registers() "target-cpu"="cortex-a9" "target-features"="-d32,-neon" {
  ret void
}

define void @more_than_its_own() "target-cpu"="cortex-m4" "target-features"="+vfp4" {
  ret void
}

define void @own() "target-cpu"="cortex-m4" {
  ret void
}

define void @whole() "target-cpu"="cortex-a9" "target-features"="+neon" {
  ret void
}

define void @integer_vectors() "target-cpu"="generic" "target-features"="+mve" {
  ret void
}

define void @no_doubles() "target-features"="-fp64" {
  ret void
}

define void @as_clang_lists_it() "target-cpu"="cortex-m4" "target-features"="+vfp4d16sp,-d32,-fp64,-vfp2" {
  ret void
}
