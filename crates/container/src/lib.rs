//! Finds bitcode in the files that carry it, and writes them back. Internal to llconv: nothing here is a stable API.
//!
//! The crate works on byte slices, touches no files and knows nothing of IR.

mod archive;
mod budget;
mod bytes;
mod directives;
mod error;
mod foreign;
mod holder;
mod kind;
mod names;
mod native;
mod offload;
mod patch;
mod search;
mod sections;
mod shader;
mod stream;
mod symbols;
mod universal;
mod wrapper;

pub use archive::{Archive, Member, ThinLoader};
pub use budget::{Budget, Limit, Limits};
pub use directives::{Directives, linker_directives};
pub use error::Error;
pub use foreign::Foreign;
pub use holder::{Holder, Piece, Role};
pub use kind::Kind;
pub use names::file_names;
pub use native::hide_bitcode;
pub use search::{Found, Module, find_modules};
pub use stream::{bitcode_files, join_modules};
pub use wrapper::{AndroidHeader, TaggedField, Wrapper, WrapperError, unwrap};
