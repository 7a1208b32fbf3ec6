//! LLVM IR as the union of releases 2.7 to 23. Internal to llconv: nothing here is a stable API.

mod release;

pub use release::{Release, Releases};
