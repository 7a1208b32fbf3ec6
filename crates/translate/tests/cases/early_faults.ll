; from 14 to 2.7, 3.1, 3.2, 3.7, 3.8
@named_user = global i8 addrspace(1)* @named
@named = addrspace(1) global i8 0
@numbered_user = global i8 addrspace(1)* @0
@0 = addrspace(1) global i8 0
@1 = private global i8 0
@other_name = alias i8, i8* @1

define void @first() {
  br label %inside
inside:
  ret void
}

define i8* @second() {
  ret i8* blockaddress(@first, %inside)
}

define i8* @third() {
  br label %1
1:
  ret i8* blockaddress(@third, %1)
}

define <2 x i8> @by_scalar() {
  ret <2 x i8> select (i1 ptrtoint (i8* @1 to i1), <2 x i8> <i8 1, i8 2>, <2 x i8> zeroinitializer)
}

define <2 x i8> @by_vector() {
  ret <2 x i8> select (<2 x i1> <i1 ptrtoint (i8* @1 to i1), i1 true>, <2 x i8> <i8 1, i8 2>, <2 x i8> zeroinitializer)
}
