; from 18 to 12, 11
declare { <vscale x 1 x i8>, <vscale x 1 x i8> } @pair()
