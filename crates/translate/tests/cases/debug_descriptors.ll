; from 2.7 to 2.7, 3.0
@llvm.dbg.compile_unit = internal constant i32 0, section "llvm.metadata"
@user = global i32* @llvm.dbg.compile_unit
