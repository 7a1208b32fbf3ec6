//! Memory and arguments keep their places under the target's data layout and calling conventions.

pub(super) mod bytes;
pub(super) mod conventions;
pub(super) mod data_layout;
mod padding;
mod triples;
