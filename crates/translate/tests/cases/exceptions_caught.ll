; from 2.9 to 3.0, 14, 22
; returns: 7
target triple = "x86_64-unknown-linux-gnu"

@_ZTIi = external constant i8*
@_ZTIc = external constant i8*
@llvm.eh.catch.all.value = linkonce constant i8* null

declare i8* @__cxa_allocate_exception(i64)
declare void @__cxa_throw(i8*, i8*, i8*)
declare i8* @__cxa_begin_catch(i8*)
declare i32 @__gxx_personality_v0(...)
declare i8* @llvm.eh.exception()
declare i32 @llvm.eh.selector(i8*, i8*, ...)
declare i32 @llvm.eh.typeid.for(i8*)
declare void @llvm.eh.resume(i8*, i32)

define void @throw_through_cleanup() {
entry:
  %memory = call i8* @__cxa_allocate_exception(i64 4)
  %number = bitcast i8* %memory to i32*
  store i32 3, i32* %number
  invoke void @__cxa_throw(i8* %memory, i8* bitcast (i8** @_ZTIi to i8*), i8* null) to label %never unwind label %landing
never:
  unreachable
landing:
  br label %cleanup
cleanup:
  %exception = call i8* @llvm.eh.exception()
  %personality = bitcast i32 (...)* @__gxx_personality_v0 to i8*
  %selector = call i32 (i8*, i8*, ...)* @llvm.eh.selector(i8* %exception, i8* %personality)
  store i32 7, i32* %number
  call void @llvm.eh.resume(i8* %exception, i32 %selector)
  unreachable
}

define i32 @main() {
entry:
  invoke void @throw_through_cleanup() to label %missed unwind label %landing
landing:
  %exception = call i8* @llvm.eh.exception()
  %selector = call i32 (i8*, i8*, ...)* @llvm.eh.selector(i8* %exception, i8* bitcast (i32 (...)* @__gxx_personality_v0 to i8*), i8** @_ZTIc, i8** @_ZTIi, i8** @llvm.eh.catch.all.value)
  %int = call i32 @llvm.eh.typeid.for(i8* bitcast (i8** @_ZTIi to i8*))
  %is_int = icmp eq i32 %selector, %int
  br i1 %is_int, label %caught, label %missed
caught:
  %object = call i8* @__cxa_begin_catch(i8* %exception)
  %number = bitcast i8* %object to i32*
  %status = load i32* %number
  ret i32 %status
missed:
  ret i32 1
}
