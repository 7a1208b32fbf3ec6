; from 22 to 18
@table = constant [1 x ptr] [ptr @method], !type !0

declare void @method()

!0 = !{i64 0, !"_ZTS1A"}

^1 = gv: (name: "table")
