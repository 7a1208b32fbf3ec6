; from 22 to 5, 4, 2.9, 22 assemble
target triple = "x86_64-apple-macos10.5.1"
