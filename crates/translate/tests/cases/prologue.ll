; from 3.7 to 3.6, 3.5, 3.3
define void @patched() prologue i8 144 {
  ret void
}
