; from 14 to 13, 4
declare void @llvm.wasm.rethrow()
declare i32 @personality(...)

define void @again() personality i32 (...)* @personality {
  invoke void @llvm.wasm.rethrow() to label %never unwind label %landing
never:
  unreachable
landing:
  %pad = cleanuppad within none []
  cleanupret from %pad unwind to caller
}
