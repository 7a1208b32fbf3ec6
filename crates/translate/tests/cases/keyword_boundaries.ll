; from 23 to 22, 12, 11, 7, 3.6, 3.2, 3.1
declare void @a(ptr nonnull, ptr nonnull noundef, ptr dereferenceable(4), ptr dereferenceable_or_null(4)) memory(read)
declare void @b(ptr nofree readonly, <2 x ptr> align 4) convergent minsize sspstrong
declare nofree ptr @c() noipa safestack sanitize_type speculative_load_hardening strictfp
