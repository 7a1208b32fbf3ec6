; from 16 to 17, 15, 3.4
@elsewhere = available_externally global i32 0
@own = global [2 x i32] zeroinitializer

@borrowed = available_externally alias i32, ptr @elsewhere
@first = unnamed_addr alias i32, ptr @own
@chained = alias i32, ptr @first
@user = global ptr @borrowed
