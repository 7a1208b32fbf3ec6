; from 12 to 16, 6
@sound = dso_local ifunc void (), i8* ()* @defined
@declared = ifunc void (), i8* ()* @elsewhere

declare i8* @elsewhere()

define i8* @defined() {
  ret i8* null
}
