; from 13 to 14, 12, 10, 9, 3.4
target triple = "x86_64-unknown-linux-gnu"

$unmerged = comdat nodeduplicate
$key = comdat any
$strong = comdat any

@unmerged = internal global i32 0, comdat
@key = private global i32 0, comdat
@member = private global i32 0, comdat($key)
@strong = dllexport global i32 0, comdat
@shared = weak_odr dllexport global i32 0
@borrowed = available_externally dllimport global i32 0
