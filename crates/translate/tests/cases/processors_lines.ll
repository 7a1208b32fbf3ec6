; from 22 to 19, 13, 9, 8
target triple = "s390x-unknown-linux-gnu"

define void @newest() "target-cpu"="z17" {
  ret void
}

define void @alias() "target-cpu"="z16" {
  ret void
}
