; from 14 to 2.7, 3.1
define void @first() {
  br label %inside
inside:
  ret void
}

define i8* @second() {
  ret i8* blockaddress(@first, %inside)
}
