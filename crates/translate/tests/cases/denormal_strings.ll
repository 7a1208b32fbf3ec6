; from 22 to 23
declare void @a() "denormal-fp-math"="preserve-sign,dynamic" "denormal-fp-math-f32"="positive-zero"
declare void @b() "denormal-fp-math-f32"=",preserve-sign"
