; from 17 to 14
target triple = "x86_64-pc-windows-msvc"

declare ptr @make()
declare i32 @__CxxFrameHandler3(...)

define void @catch() personality ptr @__CxxFrameHandler3 {
entry:
  %cell = alloca i32
  %made = invoke ptr @make() to label %second unwind label %dispatch
second:
  store i64 0, ptr %made
  invoke ptr @make() to label %done unwind label %dispatch
dispatch:
  %which = phi ptr [ %cell, %entry ], [ null, %second ]
  %switch = catchswitch within none [label %handler] unwind label %cleanup
handler:
  %pad = catchpad within %switch [ptr null, i32 64, ptr null]
  catchret from %pad to label %done
cleanup:
  %last = phi ptr [ %cell, %dispatch ]
  %clean = cleanuppad within none []
  cleanupret from %clean unwind to caller
done:
  ret void
}
