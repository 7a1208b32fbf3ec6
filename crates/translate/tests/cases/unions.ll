; from 2.7 to 2.7, 2.8
%either = type union { i16, double }

@value = global %either { i16 258 }

define double* @second(%either* %p) {
  %member = getelementptr %either* %p, i32 0, i32 1
  ret double* %member
}
