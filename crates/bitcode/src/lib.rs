//! Bitcode to and from a module. Internal to llconv: nothing here is a stable API.

mod codes;
mod dump;
mod encoding;
mod error;
mod format;
mod node_layouts;
mod read;
mod symbol_table;
mod write;

pub use dump::dump;
pub use error::Error;
pub use read::{RawModule, Reader, is_newer, split};
pub use symbol_table::assembly_symbols;
pub use write::{write, write_for_android};

/// How raw bitcode starts.
const MAGIC: [u8; 4] = *b"BC\xc0\xde";
