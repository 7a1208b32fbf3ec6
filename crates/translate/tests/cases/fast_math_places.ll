; from 20 to 20, 19, 10, 9
declare float @varargs(...)
declare [2 x float] @array()
declare { float, float } @pair()

define void @f() {
  %a = call nnan float (...) @varargs()
  %b = call ninf [2 x float] @array()
  %c = call nsz { float, float } @pair()
  ret void
}
