//! Reads LLVM IR from any release, 2.7 to 23, as bitcode or text, and writes it for any other.
//!
//! ```
//! let converted = llconv::convert(b"declare void @free(ptr)", &llconv::Options::new("7".parse()?))?;
//! assert!(converted.bytes().starts_with(b"BC") && converted.report().losses().is_empty());
//! # Ok::<(), llconv::Error>(())
//! ```
//!
//! [`convert`] does all that the command does. [`Module`] offers its steps one by one, and [`view`] shows what
//! a module holds.
//!
//! The library touches no files, prints nothing, and offers no way to edit a module. Input may be untrusted: what is
//! damaged, nested too deeply or would grow too large gets an [`Error`]. It works on a stack of its own, and every
//! thread that it starts ends before the call returns.

#![deny(missing_docs)]
// Without the commands, some of what they share with `convert` has no caller.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

pub mod android;
#[cfg(feature = "cli")]
mod command;
mod container;
mod contents;
mod convert;
#[cfg(feature = "bindings")]
mod diagnostic;
mod dump;
mod error;
#[cfg(feature = "bindings")]
mod flags;
mod guest;
#[cfg(feature = "bindings")]
mod info;
#[allow(missing_docs, reason = "it is public only within `internal`")]
mod input;
#[cfg(feature = "bindings")]
mod json;
mod lazy;
mod module;
mod options;
mod outcome;
#[cfg(feature = "bindings")]
mod page;
mod printable;
mod release;
mod report;
mod rewrite;
mod stack;
#[cfg(feature = "bindings")]
mod survey;
mod target;
pub mod view;
mod wrapper;

pub use container::{Container, Format, Member};
pub use contents::{Contents, Counts};
pub use convert::{Converted, convert};
pub use dump::dump;
pub use error::{Error, ErrorKind, Position};
#[cfg(feature = "bindings")]
pub use info::{Info, info};
pub use lazy::{LazyModule, read_triple};
pub use module::Module;
pub use options::{Options, Output, Pointers};
pub use release::Release;
pub use report::{Loss, LossKind, Report};
pub use rewrite::translate_archive;
pub use target::Target;
pub use view::{Function, Instruction};
pub use wrapper::Wrapper;

/// What the binaries and the bindings need beyond the public API. Nothing here is stable.
#[doc(hidden)]
pub mod internal {
    #[cfg(all(feature = "cli", target_os = "linux"))]
    pub use crate::command::allocator::Allocator;
    #[cfg(feature = "cli")]
    pub use crate::command::{bcinfo::main as run_bcinfo, main as run_llconv, members_beside};
    pub use crate::guest::supervise;
    pub use crate::input::Input;
    #[cfg(feature = "bindings")]
    pub use crate::page::{disassemble, is_rewritable, survey};

    pub fn usage_error(message: &str) -> crate::Error {
        crate::Error::new(crate::error::Code::Usage, message)
    }

    /// An error if the options contradict each other.
    pub fn check_options(options: &crate::Options) -> Result<(), crate::Error> {
        options.check()
    }
}
