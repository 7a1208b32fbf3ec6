; from 3.4 to 3.5
define i32 @same(i32 %x) {
  ret i32 %x, !mine !{i32 %x}
}
