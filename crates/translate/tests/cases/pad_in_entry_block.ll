; from 3.8 to 3.7, 3.9
define void @unreached() personality void ()* @unreached {
  landingpad i8 cleanup
  ret void
}
