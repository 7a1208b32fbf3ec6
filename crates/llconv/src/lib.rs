//! Reads LLVM IR from any release, 2.7 to 23, as bitcode or text, and writes it for any other.
//!
//! ```
//! use llconv::{Module, Options};
//!
//! let module = Module::read(b"define i32 @get(ptr %p) {\n  %v = load i32, ptr %p\n  ret i32 %v\n}")?;
//! let (module, report) = module.translate(&Options::new("7".parse()?))?;
//! assert!(report.losses().is_empty());
//!
//! let mut text = Vec::new();
//! module.write_text("get.ll", &mut text)?;
//! assert!(String::from_utf8(text)?.contains("load i32, i32* %p"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The library touches no files. It offers no way to edit a module.
//!
//! Input may be untrusted: what is damaged, nested too deeply or would grow too large gets an [`Error`]. The deepest
//! input fits the 2 MiB stack of an ordinary thread once llconv is optimised, and needs 6 MiB otherwise.

#![deny(missing_docs)]

pub mod android;
mod archive;
mod container;
mod contents;
mod dump;
mod error;
mod lazy;
mod module;
mod options;
mod printable;
mod release;
mod report;
mod symbols;
mod target;
mod wrapper;

pub use archive::translate_archive;
pub use container::{Container, Format, Member};
pub use contents::{Contents, Counts, Function, Instruction};
pub use dump::dump;
pub use error::{Error, ErrorKind, Position};
pub use lazy::{LazyModule, read_triple};
pub use module::Module;
pub use options::{Options, Pointers};
pub use release::Release;
pub use report::{Loss, LossKind, Report};
pub use target::Target;
pub use wrapper::Wrapper;
