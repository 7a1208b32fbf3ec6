; from 3.6 to 3.7, 3.5
define void @tagged() prefix i32 1 {
  ret void
}
