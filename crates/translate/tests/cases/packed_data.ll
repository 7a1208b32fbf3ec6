; from 3.8 to 3.9, 3.7, 3.0
@bytes = global [2 x i8] c"ab"
@words = global [2 x i32] [i32 1, i32 2]
@halves = global <2 x half> <half 1.0, half 2.0>
