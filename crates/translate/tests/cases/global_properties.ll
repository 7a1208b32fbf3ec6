; from 18 to 17, 8, 5, 3.8, 3.5, 3.4, 3.1, 17 strict
source_filename = "a.c"

$group = comdat any

@far = dso_local local_unnamed_addr global i32 0, code_model "large", partition "extra"
@own = thread_local(localexec) global i32 0, no_sanitize_address
@imported = external dllimport global i32
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @start, ptr @far }]

define linkonce_odr void @start() comdat($group) {
  ret void
}
