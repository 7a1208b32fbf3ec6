; from 13 to 13, 12
declare void @a(i32 alignstack(8))
