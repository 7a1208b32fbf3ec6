; from 17 to 14
@number = global i32 7
@other = alias token, ptr @number
