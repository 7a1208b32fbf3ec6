//! Forms that only old releases have are brought back.

pub(super) mod alignments;
pub(super) mod atomics;
pub(super) mod attribute_types;
pub(super) mod constant_forms;
pub(super) mod exceptions;
pub(super) mod faults;
pub(super) mod metadata_names;
pub(super) mod opencl_types;
pub(super) mod structural_types;
