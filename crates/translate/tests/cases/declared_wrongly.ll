; from 17 to 14 declared
declare void @measure(ptr, i32)
