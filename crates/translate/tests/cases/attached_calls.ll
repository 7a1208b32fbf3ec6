; from 22 to 21, 20, 15, 14, 7, 3.7
; shows: _objc_retainAutoreleasedReturnValue
; shows: _objc_claimAutoreleasedReturnValue
target triple = "x86_64-apple-macosx11.0.0"

declare ptr @make()
declare void @stop() noreturn
declare i32 @personality(...)
declare ptr @llvm.objc.retainAutoreleasedReturnValue(ptr)
declare ptr @llvm.objc.claimAutoreleasedReturnValue(ptr)

define ptr @keep() personality ptr @personality {
  %a = call ptr @make() [ "clang.arc.attachedcall"(ptr @llvm.objc.claimAutoreleasedReturnValue) ]
  %b = invoke ptr @make() [ "clang.arc.attachedcall"(ptr @llvm.objc.retainAutoreleasedReturnValue) ] to label %done unwind label %pad
done:
  %result = phi ptr [ %b, %0 ]
  ret ptr %result
pad:
  %other = phi ptr [ %a, %0 ]
  %caught = landingpad { ptr, i32 } cleanup
  call void @stop() [ "clang.arc.attachedcall"(ptr @llvm.objc.retainAutoreleasedReturnValue) ]
  ret ptr %other
}
