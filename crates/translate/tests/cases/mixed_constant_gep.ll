; from 13 to 3.9, 4
@table = global [2 x i32] zeroinitializer

define <2 x i32*> @entries() {
  ret <2 x i32*> getelementptr ([2 x i32], [2 x i32]* @table, <2 x i32> zeroinitializer, <2 x i32> <i32 0, i32 1>)
}
