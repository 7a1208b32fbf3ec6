; from 17 to 15, 14, 11
; returns: 5
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() {
entry:
  %out = callbr i32 asm "movl $1, $0", "=r,r,!i"(i32 noundef 5) to label %near [label %join]
near:
  callbr void asm "jmp ${1:l}", "r,!i"(i32 noundef 0) to label %join [label %far]
far:
  br label %join
join:
  %status = phi i32 [ 1, %entry ], [ 2, %near ], [ 5, %far ]
  ret i32 %status
}
