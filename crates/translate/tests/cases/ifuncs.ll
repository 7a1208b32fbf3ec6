; from 12 to 13, 16, 3.8
@pick = ifunc void (), i64 ()* @choose

define internal i64 @choose() {
  ret i64 0
}
