; from 22 to 18, 17, 11, 2.9
target triple = "arm64e-apple-xros1.2-simulator"
