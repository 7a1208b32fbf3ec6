; from 14 to 11
declare void @effect()
declare void @pure() readnone willreturn
declare void @llvm.donothing()
declare i32 @personality(...)

define void @even() {
  call void @odd()
  call void @llvm.donothing()
  ret void
}

define void @odd() {
  call void @pure()
  call void @even()
  ret void
}

define void @caller() {
  call void @odd()
  ret void
}

define void @busy() {
  call void @effect()
  call void @busy()
  ret void
}

define void @retries() personality i32 (...)* @personality {
  invoke void @pure() to label %done unwind label %pad
pad:
  %caught = landingpad i32 cleanup
  invoke void @pure() to label %done unwind label %pad
done:
  ret void
}

define void @dispatches() personality i32 (...)* @personality {
  invoke void @pure() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %pad = catchpad within %switch []
  catchret from %pad to label %again
again:
  invoke void @pure() to label %done unwind label %dispatch
done:
  ret void
}
