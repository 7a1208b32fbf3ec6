; from 9 to 14, 23, 3.4
declare i8* @next()

define i32* @forward() {
  %bytes = musttail call i8* @next()
  %words = bitcast i8* %bytes to i32*
  ret i32* %words
}
