; from 5 to 5 assemble, 4, 9, 10, 18, 23
declare void @a() "coroutine.presplit"="0" "nooutline" "null-pointer-is-valid"="false" "no-frame-pointer-elim"="true" "uniform-work-group-size"="true"
declare void @b() "aarch64_pstate_za_new" "counting-function"="mcount" "no-frame-pointer-elim"="false" "uniform-work-group-size"="false"
declare void @c() "aarch64_pstate_za_preserved" "aarch64_pstate_za_shared" "no-frame-pointer-elim-non-leaf"
define void @d() "aarch64_pstate_za_shared" "implicit-section-name"="hot" {
  ret void
}
