; from 16 to 19, 20
define void @ignores(i32 %unused) naked {
  unreachable
}

define i32 @returns(i32 %x) naked {
  ret i32 %x
}
