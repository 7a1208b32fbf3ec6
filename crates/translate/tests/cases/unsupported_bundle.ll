; from 20 to 21, 19, 3.7
define void @tagged() {
  call void @tagged() [ "mine"(metadata !"tag") ]
  ret void
}
