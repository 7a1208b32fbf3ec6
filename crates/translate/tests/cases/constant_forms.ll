; from 20 to 19, 14, 13, 11, 3.0
@lanes = global <2 x i16> splat (i16 7)
@nothing = global i8 poison
@table = constant [2 x i32] [i32 1, i32 2]
@second = constant ptr getelementptr inrange(-4, 4) (i8, ptr @table, i64 4)
@unchecked = constant ptr no_cfi @f

declare void @f()

define ptr @near() {
  ret ptr dso_local_equivalent @f
}
