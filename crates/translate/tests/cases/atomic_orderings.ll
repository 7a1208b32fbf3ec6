; from 14 to 13, 12, 5, 4, 3.4
define void @orderings(i32* %p) {
  cmpxchg i32* %p, i32 0, i32 1 monotonic seq_cst
  cmpxchg i32* %p, i32 0, i32 1 monotonic acquire
  cmpxchg i32* %p, i32 0, i32 1 syncscope("singlethread") release acquire
  cmpxchg i32* %p, i32 0, i32 1 syncscope("agent") acq_rel monotonic
  fence syncscope("agent") release
  ret void
}
