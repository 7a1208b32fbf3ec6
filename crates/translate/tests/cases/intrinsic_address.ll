; from 11 to 12, 13, 16
declare void @llvm.unheard.of(i32)
declare i32 @personality(...)

define void @through_cast() personality i32 (...)* @personality {
  invoke void bitcast (void (i32)* @llvm.unheard.of to void ()*)() to label %done unwind label %landing
done:
  ret void
landing:
  %pad = landingpad { i8*, i32 } cleanup
  ret void
}
