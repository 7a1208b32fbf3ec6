; from 3.4 to 3.3, 3.5
@imported = external global i32
@own = global [2 x i32] zeroinitializer

@outside = alias i32* @imported
@replaceable = alias weak [2 x i32]* @own
@through = alias i32* bitcast ([2 x i32]* @replaceable to i32*)
@plain = alias [2 x i32]* @own
@chained = alias [2 x i32]* @plain
@user = global i32* @outside
