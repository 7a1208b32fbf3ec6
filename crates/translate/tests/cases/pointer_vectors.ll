; from 3.8 to 3.7, 3.6, 3.4, 3.2, 3.0, 2.7
; returns: 33
@cells = global [3 x i32] [i32 1, i32 3, i32 30]

define i32 @main() {
  %spare = alloca i8, i64 2
  %base = getelementptr [3 x i32], [3 x i32]* @cells, i64 0, i64 0
  %places = getelementptr inbounds i32, i32* %base, <2 x i64> <i64 0, i64 1>
  %mixed = insertelement <2 x i32*> <i32* null, i32* getelementptr ([3 x i32], [3 x i32]* @cells, i64 0, i64 1)>, i32* %base, i8 0
  %next = getelementptr i32, <2 x i32*> %mixed, <2 x i64> <i64 0, i64 1>
  %addresses = ptrtoint <2 x i32*> %next to <2 x i64>
  %again = inttoptr <2 x i64> %addresses to <2 x i32*>
  %lane = add i64 0, 1
  %second = extractelement <2 x i32*> %places, i64 %lane
  %third = extractelement <2 x i32*> %again, i64 1
  %three = load i32, i32* %second
  %thirty = load i32, i32* %third
  %status = add i32 %three, %thirty
  ret i32 %status
}
