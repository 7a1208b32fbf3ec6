; from 14 to 14 declared
%Known = type { i32 }

declare %Known* @make(i8*)
declare void @untouched(i16*)
declare i8* @malloc(i64)

define void @use(i8* %list) {
  %made = call %Known* @make(i8* %list)
  ret void
}
