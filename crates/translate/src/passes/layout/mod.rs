//! Memory and arguments keep their places under the target's data layout and calling conventions.

pub(super) mod abi_flags;
pub(super) mod address_spaces;
pub(super) mod bytes;
pub(super) mod conventions;
pub(super) mod data_layout;
mod history;
mod padding;
mod syntax;
pub(super) mod triples;
