use crate::{Kind, Limit, WrapperError};
use std::fmt::Display;

/// Why a container could not be read or written. Member names are quoted with control characters escaped.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Wrapper(#[from] WrapperError),
    #[error("damaged {kind}: {reason}")]
    Damaged { kind: Kind, reason: String },
    #[error(transparent)]
    Limit(#[from] Limit),
    #[error("{0}")]
    Unsupported(&'static str),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("member {name:?}: {cause}")]
    Member { name: String, cause: Box<Error> },
}

impl Error {
    pub const NESTED_THIN_ARCHIVE: Error =
        Error::Unsupported("a thin archive inside a container names files that are not there");
    pub const XAR_BUNDLE: Error =
        Error::Unsupported("its bitcode is in a xar bundle (__LLVM,__bundle); unpack that first");

    pub fn no_bitcode_in_section(kind: Kind) -> Self {
        Self::damaged(kind, "its bitcode section holds something else")
    }

    pub(crate) fn damaged(kind: Kind, reason: impl Display) -> Self {
        Self::Damaged { kind, reason: reason.to_string() }
    }

    pub(crate) fn in_member(self, name: &str) -> Self {
        Self::Member { name: name.to_owned(), cause: Box::new(self) }
    }
}
