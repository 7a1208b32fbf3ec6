; from 3.8 to 3.9, 3.7
define void @clean() personality void ()* @clean {
  invoke void @clean() to label %done unwind label %cleanup
cleanup:
  %pad = cleanuppad within none []
  cleanupret from %pad unwind to caller
done:
  ret void
}
