; from 3.9 to 4, 3.8
define <2000000 x i8*> @spread(i8* %base, <2000000 x i32> %offsets) {
  %places = getelementptr i8, i8* %base, <2000000 x i32> %offsets
  ret <2000000 x i8*> %places
}
