; from 19 to 19, 14
define void @f() {
    #dbg_value(i32 0, !0, !0, !0)
  ret void, !dbg !0
}

!0 = !{}
