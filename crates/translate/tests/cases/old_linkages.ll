; from 3.3 to 3.4, 3.5, 3.7, 9
@imported = dllimport global i32
@unlisted = linker_private global i32 0
@merged = linkonce_odr_auto_hide global i32 0
@llvm.global_ctors = appending global [1 x { i32, void ()* }] [{ i32, void ()* } { i32 1, void ()* @exported }]
@outside = alias i32* @imported

define dllexport void @exported() {
  store i32 1, i32* @outside
  ret void
}
