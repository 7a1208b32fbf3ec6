; from 22 to 18, 17
; shows: stg %r1, 0(%r15)
target triple = "s390x-unknown-linux-gnu"

declare void @callee() "target-features"="+vector"

define void @caller() "target-features"="+backchain" {
  call void @callee()
  ret void
}
