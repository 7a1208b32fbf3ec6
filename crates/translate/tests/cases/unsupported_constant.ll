; from 19 to 20, 18
@signed = global ptr ptrauth (ptr @signed, i32 0)
