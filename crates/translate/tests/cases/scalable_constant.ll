; from 20 to 10
@cell = global i64 0

define <vscale x 2 x i64> @first_lane() {
  ret <vscale x 2 x i64> insertelement (<vscale x 2 x i64> undef, i64 ptrtoint (ptr @cell to i64), i32 0)
}
