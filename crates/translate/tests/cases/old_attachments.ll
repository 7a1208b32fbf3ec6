; from 3.3 to 3.3, 3.4, 3.6
define void @attached(i32* %p) {
entry:
  br label %again
again:
  store i32 0, i32* %p, !tbaa !0
  br label %again, !llvm.loop !2
}

!0 = metadata !{metadata !"int", metadata !1}
!1 = metadata !{metadata !"root"}
!2 = metadata !{metadata !2, metadata !3}
!3 = metadata !{metadata !"llvm.vectorizer.width", i32 4}
