; from 22 to 14, 13, 7
target triple = "thumbv9.1a-unknown-linux-musleabihf"
