; from 12 to 11, 10, 9
define i1 @settle(i1 %maybe) {
  %fixed = freeze i1 %maybe
  %any = freeze i1 poison
  %both = and i1 %fixed, %any
  ret i1 %both
}
