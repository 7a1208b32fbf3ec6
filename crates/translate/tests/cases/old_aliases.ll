; from 22 to 3.3, 3.4, 3.7, 3.8
; returns: 7
@value = linkonce_odr global i32 7
@merged = linkonce_odr alias i32, ptr @value
@0 = private alias i32, ptr @value
@__unnamed_alias_0 = global i32 0

define i32 @main() {
  %a = load i32, ptr @0
  %b = load i32, ptr @merged
  %both = and i32 %a, %b
  ret i32 %both
}
