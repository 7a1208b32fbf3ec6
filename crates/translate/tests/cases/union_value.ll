; from 2.7 to 2.8
define i16 @first(union { i16, double } %either) {
  %member = extractvalue union { i16, double } %either, 0
  ret i16 %member
}
