; from 14 to 13, 11, 9
define i8* @pass(i8* align 8 %differs, i8* align 4 %agrees, i8* returned %result) {
  %passed = musttail call i8* @pass(i8* %differs, i8* align 4 %agrees, i8* %result)
  ret i8* %passed
}
