; from 3.0 to 2.9
define void @again(i32 %exception) {
  resume i32 %exception
}
