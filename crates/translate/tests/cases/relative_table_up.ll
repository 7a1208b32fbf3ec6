; from 20 to 20, 21
; opt: -passes=wholeprogramdevirt,lowertypetests
; returns: 42
target triple = "x86_64-unknown-linux-gnu"

@table = internal constant { i32, i32 } {
  i32 0,
  i32 trunc (i64 sub (i64 ptrtoint (ptr @answer to i64), i64 ptrtoint (ptr getelementptr (i8, ptr @table, i32 4) to i64)) to i32)
}, !type !0
@answer = internal constant i32 42

define i32 @main() {
  %found = call { ptr, i1 } @llvm.type.checked.load.relative(ptr @table, i32 4, metadata !"table")
  %address = extractvalue { ptr, i1 } %found, 0
  %status = load i32, ptr %address
  ret i32 %status
}

declare { ptr, i1 } @llvm.type.checked.load.relative(ptr, i32, metadata)

!0 = !{i64 0, !"table"}
