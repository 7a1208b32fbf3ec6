; from 14 to 2.7, 2.8, 3.0, 3.3, 3.6, 3.8
@first = global i32 0
@same = constant i32* getelementptr (i32, i32* @first)

declare align 8 i32* @front(i32 "mine")

define void @f() {
  ret void, !_mine !0, !md._mine !0
}

!\23pragma = !{!0}
!slots = !{}
!0 = !{}
