; from 20 to 18, 10
define <vscale x 2 x i16> @sevens(i1 %none) {
  %lanes = select i1 %none, <vscale x 2 x i16> splat (i16 0), <vscale x 2 x i16> splat (i16 7)
  ret <vscale x 2 x i16> %lanes
}
