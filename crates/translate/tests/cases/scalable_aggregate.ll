; from 18 to 17, 16
define void @keep(ptr %p) {
  %pair = load { <vscale x 1 x i8>, <vscale x 1 x i8> }, ptr %p
  ret void
}
