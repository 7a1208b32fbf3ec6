//! Holds llconv against the LLVM releases that are installed: `cargo test --test real_llvm`.
//!
//! It looks in the folders of `LLCONV_LLVM`, a list like `PATH`, or without that in `PATH` and `/usr/lib/llvm-*/bin`.

mod cases;
#[path = "../common/mod.rs"]
mod common;
mod descriptors;
mod edges;
#[path = "../generator/mod.rs"]
mod generator;
mod llvm;
mod programs;
#[allow(dead_code, reason = "the suite uses the rest")]
#[path = "../suite/records.rs"]
mod records;
mod sloppy;
