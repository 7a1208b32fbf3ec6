; from 16 to 21, 22, 11
; shows: lwz 3, 16(3)
target datalayout = "E-m:a-i64:64-n32:64-S128-v256:256:256-v512:512:512"
target triple = "powerpc64-ibm-aix7.2"

define i32 @last(ptr %record) {
  %at = getelementptr { i8, double, i32 }, ptr %record, i32 0, i32 2
  %last = load i32, ptr %at, align 4
  ret i32 %last
}
