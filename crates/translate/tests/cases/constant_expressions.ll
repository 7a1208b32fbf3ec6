; from 14 to 17, 19
@a = global i32 0
@b = extern_weak global i32
@size = global i64 shl (i64 ptrtoint (i32* getelementptr (i32, i32* null, i32 1) to i64), i64 1)

define i1 @test(i1 %c) {
entry:
  br i1 %c, label %other, label %join
other:
  store i32 zext (i1 icmp eq (i32* @b, i32* null) to i32), i32* @a, align 4
  br label %join
join:
  %result = phi i1 [ icmp ne (i32* @b, i32* null), %entry ], [ false, %other ]
  ret i1 %result
}
