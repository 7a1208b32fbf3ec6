; from 14 to 15
target triple = "i686-pc-mingw32"
