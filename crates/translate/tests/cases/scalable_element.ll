; from 22 to 18, 17
declare [2 x <vscale x 1 x i8>] @pair()
