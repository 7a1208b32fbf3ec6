; from 14 to 15, 13
define i8 @first(i8* %huge, i8* %large) {
  %byte = load i8, i8* %huge, align 1073741824
  store i8 %byte, i8* %large, align 536870912
  ret i8 %byte
}
