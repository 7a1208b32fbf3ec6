; from 9 to 8
target triple = "x86_64-unknown-linux-gnu"

define i8 @carry() {
  %carry = call i8 asm inteldialect "stc", "={@ccc}"()
  ret i8 %carry
}
