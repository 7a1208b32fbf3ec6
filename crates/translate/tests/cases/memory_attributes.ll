; from 22 to 21, 20, 16, 15, 11, 3.2
declare void @reads(ptr readonly captures(none)) nounwind willreturn memory(argmem: read)
declare ptr @returns(ptr captures(ret: address, provenance)) memory(none)
declare void @sets_errno() memory(errnomem: write)
declare void @promises(ptr nonnull, ptr noundef nonnull, i32 range(i32 0, 4)) uwtable(sync) sspstrong
