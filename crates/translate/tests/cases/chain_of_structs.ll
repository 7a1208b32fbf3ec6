; from 3.0 to 2.9
;* 600 %s$n = type { %s$next* }
%s600 = type { i8 }

@first = external global %s0
