; from 12 to 13, 14
@pick = ifunc void (), float ()* @choose

define float @choose() {
  ret float 0.0
}
