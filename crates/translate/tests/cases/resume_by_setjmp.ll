; from 3.0 to 2.9
target triple = "armv7-apple-darwin10"

define void @again({ i8*, i32 } %exception) {
  resume { i8*, i32 } %exception
}
