; from 3.2 to 3.2 assemble, 2.9, 14, 15
declare void @a(i32 zeroext, i8* noalias) uwtable returns_twice
