//! The C interface. `tests/headers.rs` generates a header from each of the two modules.

// Exporting a symbol is unsafe, and so is all that C's pointers are used for.
#![allow(unsafe_code)]
// The types have the names that C gives them.
#![allow(non_camel_case_types)]

mod bcinfo;
mod boundary;
mod conversion;
