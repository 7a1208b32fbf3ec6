; from 16 to 17, 15
define i32 @unreached() {
  ret i32 0
nowhere:
  %none = phi i32
  ret i32 %none
}
