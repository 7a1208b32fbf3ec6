; from 3.1 to 2.8, 3.2, 2.7, 3.5
@hidden = linker_private_weak_def_auto global i32 0
@merged = linker_private_weak global i32 0
@local = internal hidden global i32 0
