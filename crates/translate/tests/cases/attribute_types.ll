; from 8 to 8, 9, 12
%pair = type { i32, i32 }

declare void @make(%pair* sret, %pair* byval)

define void @use(%pair* %p) {
  call void @make(%pair* sret %p, %pair* byval %p)
  ret void
}
