; from 3.8 to 3.7, 3.6, 3.4, 3.0
define i32* @second(i32* %base, <2 x i64> %offsets) {
  %places = getelementptr i32, i32* %base, <2 x i64> %offsets
  %place = extractelement <2 x i32*> %places, i64 1
  ret i32* %place
}
