; from 6 to 5, 7, 16
@imported = external hidden dllimport global i32
@exported = hidden dllexport global i32 0
@protected = protected dllexport global i32 0
@local = internal dllexport global i32 0
