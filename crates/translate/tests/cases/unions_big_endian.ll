; from 2.7 to 2.8
target datalayout = "E"

@value = global union { i16, float } { i16 258 }

define i8 @outside({ i8, union { i8 } } %pair) {
  %first = extractvalue { i8, union { i8 } } %pair, 0
  ret i8 %first
}
