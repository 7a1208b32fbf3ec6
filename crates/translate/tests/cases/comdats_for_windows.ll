; from 13 to 12
target triple = "x86_64-pc-windows-msvc"

$unique = comdat nodeduplicate

@unique = global i32 0, comdat
