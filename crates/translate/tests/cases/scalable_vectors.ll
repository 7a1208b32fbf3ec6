; from 12 to 9, 8
define <vscale x 2 x i32> @same(<vscale x 2 x i32> %x) {
  ret <vscale x 2 x i32> %x
}
