; from 23 to 23, 22, 5, 4
module asm(target_cpu: "haswell")
    "nop"
module asm "pause"

@placed = global i32 0 #0

define void @start() prefalign(32) {
  ret void
}

attributes #0 = { "mine"="yes" }
