; from 22 to 18, 17, 16, 16 triple=amd64-unknown-freebsd, 15 triple=amd64-unknown-freebsd, 14 triple=amd64-unknown-freebsd, 14 triple=spir64, 19 triple=thumbv7-unknown-linux-gnueabihf, 18 triple=thumbv7-unknown-linux-gnueabihf
target triple = "riscv64-unknown-linux-gnu"

define void @widen(ptr %p, i1 %first) {
  %brain = load bfloat, ptr %p
  %either = select nnan i1 %first, bfloat %brain, bfloat 1.0, !fpmath !0, !mine !0
  %wide = fpext bfloat %either to float
  store float %wide, ptr %p
  %half = load half, ptr %p
  %negative = fneg half %half
  store half %negative, ptr %p
  ret void
}

!0 = !{float 2.5}
