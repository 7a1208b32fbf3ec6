; from 14 to 13
@count = global i32 0

^0 = module: (path: "a.o", hash: (0, 0, 0, 0, 0))
