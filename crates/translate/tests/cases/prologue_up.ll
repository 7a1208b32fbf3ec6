; from 3.5 to 3.4, 3.6
define void @patched() prefix i8 144 {
  ret void
}
