; from 13 to 13 assemble, 22
; shows: _objc_retainAutoreleasedReturnValue
; shows: _objc_unsafeClaimAutoreleasedReturnValue
target triple = "x86_64-apple-macosx11.0.0"

declare i8* @make()

define i8* @keep() {
  %a = call i8* @make() [ "clang.arc.attachedcall"(i64 1) ]
  %b = call i8* @make() [ "clang.arc.attachedcall"(i64 0) ]
  ret i8* %b
}
