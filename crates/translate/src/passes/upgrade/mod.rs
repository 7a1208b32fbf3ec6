//! Forms that only old releases have become today's.

pub(super) mod atomics;
pub(super) mod attribute_types;
pub(super) mod exceptions;
pub(super) mod identified_structs;
pub(super) mod malloc;
pub(super) mod mmx;
pub(super) mod opaque_pointers;
pub(super) mod opencl_types;
pub(super) mod pointer_casts;
pub(super) mod skipped;
pub(super) mod unions;
