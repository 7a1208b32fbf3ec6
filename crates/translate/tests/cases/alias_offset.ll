; from 3.8 to 3.5, 3.4
@pair = global [2 x i32] zeroinitializer
@second = alias i32, i32* getelementptr ([2 x i32], [2 x i32]* @pair, i32 0, i32 1)
