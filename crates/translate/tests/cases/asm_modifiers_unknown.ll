; from 22 to 10
target triple = "x86_64-unknown-linux-gnu"

define void @negated() {
  call void asm sideeffect inteldialect "push ${0:n}", "i"(i32 1)
  ret void
}
