; from 7 to 9, 10, 15, 16, 21, 23
declare void @reads(i8* nocapture) argmemonly readonly
declare void @framed() "no-frame-pointer-elim"="true" "null-pointer-is-valid"="true" "denormal-fp-math"="preserve-sign"
