; from 5 to 6, 7, 14
@variable = global i32 0
@other_name = dllimport alias i32, i32* @variable
