; from 3.8 to 3.8 assemble, 22
; returns: 4
@pair = global { i8, i32 } { i8 0, i32 7 }

define i32 @main() {
  %second = getelementptr { i8, i32 }, { i8, i32 }* @pair, i32 0, i32 sub (i32 3, i32 2)
  %x = load i32, i32* %second
  switch i32 %x, label %wrong [ i32 trunc (i64 4294967303 to i32), label %right ]
right:
  ret i32 4
wrong:
  ret i32 1
}
