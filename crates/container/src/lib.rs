//! Finds bitcode in the files that carry it. Internal to llconv: nothing here is a stable API.
//!
//! The crate works on byte slices, touches no files and knows nothing of IR.

mod archive;
mod budget;
mod bytes;
mod error;
mod kind;
mod names;
mod native;
mod search;
mod shader;
mod stream;
mod symbols;
mod wrapper;

pub use archive::{Archive, Member, Rewritten, ThinLoader};
pub use budget::{Limit, Limits};
pub use error::Error;
pub use kind::Kind;
pub use names::file_names;
pub use search::{Found, Module, find_modules};
pub use stream::join_modules;
pub use wrapper::{AndroidHeader, TaggedField, Wrapper, WrapperError, unwrap};
