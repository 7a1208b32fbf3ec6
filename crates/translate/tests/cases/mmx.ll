; from 14 to 19, 20, 2.9, 2.8
define x86_mmx @wrap(i64 %bits) {
  %register = bitcast i64 %bits to x86_mmx
  ret x86_mmx %register
}
