; from 15 to 14, 13
module asm ".lto_set_conditional named,named.1f"
module asm ".lto_set_conditional unnamed,unnamed.1f"

define hidden void @named.1f() {
  ret void
}

define hidden void @unnamed.1f() {
  call void asm sideeffect "call named", ""()
  ret void
}
