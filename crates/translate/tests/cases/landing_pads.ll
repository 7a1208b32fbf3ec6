; from 3.8 to 3.7, 3.6, 2.9
@int = external constant i8

declare void @may_throw()
declare i32 @personality(...)

define void @catch() personality i32 (...)* @personality {
entry:
  invoke void @may_throw() to label %done unwind label %landing
landing:
  %exception = landingpad { i8*, i32 } cleanup catch i8* @int filter [1 x i8*] [i8* @int]
  resume { i8*, i32 } %exception
done:
  ret void
}
