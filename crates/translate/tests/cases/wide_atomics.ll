; from 22 to 18, 17, 12, 3.4
; returns: 42
target triple = "x86_64-unknown-linux-gnu"

@cell = global i128 0, align 16
@bytes = global [16 x i8] zeroinitializer, align 8

define i32 @main() {
  store atomic i128 20, ptr @cell release, align 16
  %missed = cmpxchg ptr @cell, i128 1, i128 2 acq_rel acquire, align 16
  %seen = extractvalue { i128, i1 } %missed, 0
  %hit = cmpxchg ptr @cell, i128 %seen, i128 41 seq_cst monotonic, align 16
  %succeeded = extractvalue { i128, i1 } %hit, 1
  %now = load atomic i128, ptr @cell acquire, align 16
  %low = trunc i128 %now to i32
  %one = zext i1 %succeeded to i32
  %misaligned = getelementptr i8, ptr @bytes, i32 2
  atomicrmw add ptr %misaligned, i32 %one monotonic, align 2
  %added = load i32, ptr %misaligned, align 2
  %status = add i32 %low, %added
  ret i32 %status
}
