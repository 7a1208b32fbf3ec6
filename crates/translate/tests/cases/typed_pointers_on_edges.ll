; from 17 to 14
declare ptr @malloc(i64)
declare i32 @personality(...)

define double @read(i1 %fresh, ptr %given) personality ptr @personality {
entry:
  br i1 %fresh, label %allocate, label %join
allocate:
  %memory = invoke ptr @malloc(i64 8) to label %join unwind label %failed
join:
  %p = phi ptr [ %given, %entry ], [ %memory, %allocate ]
  %value = load double, ptr %p, align 8
  ret double %value
failed:
  %exception = landingpad { ptr, i32 } catch ptr @read
  resume { ptr, i32 } %exception
}
