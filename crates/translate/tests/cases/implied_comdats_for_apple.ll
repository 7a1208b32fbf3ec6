; from 3.4 to 3.7
target triple = "x86_64-apple-macosx10.9.0"

@merged = weak global i32 0
