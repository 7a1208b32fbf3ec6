; from 3.3 to 3.4, 3.2
@set_elsewhere = externally_initialized global i32 0
