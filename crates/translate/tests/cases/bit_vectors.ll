; from 12 to 11, 10
define i2 @mask(<2 x i1> %lanes, <2 x i1>* %p) {
  %bits = bitcast <2 x i1> %lanes to i2
  %loaded = load <2 x i1>, <2 x i1>* %p, align 1
  ret i2 %bits
}
