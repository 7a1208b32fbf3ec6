; from 20 to 20 assemble, 20
declare void @a(ptr captures(none), ptr captures(address)) "coroutine.presplit"="0" "null-pointer-is-valid"="true"
