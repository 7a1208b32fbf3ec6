//! The library's one error type.

use std::fmt;

use crate::Release;
use crate::printable::printable;

/// What went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is damaged, invalid, beyond a limit, or not LLVM IR.
    Input,
    /// An argument, such as the name of a release, makes no sense.
    Usage,
    /// The target cannot express the module.
    Refused,
}

/// Where in the input an error lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Position {
    /// In bitcode, counted from the start of the raw bitcode within any wrapper.
    Bit(u64),
    /// In text.
    #[non_exhaustive]
    Text {
        /// In bytes from the start.
        offset: usize,
        /// Counted from 1.
        line: usize,
        /// In characters, counted from 1.
        column: usize,
    },
}

/// Why reading, translating or writing failed. It displays as one sentence, with its position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    position: Option<Position>,
    nearest: Option<Release>,
}

impl Error {
    /// Control characters, which names from the input may hold, are escaped.
    pub(crate) fn new(kind: ErrorKind, message: impl fmt::Display) -> Error {
        Error { kind, message: printable(&message.to_string()), position: None, nearest: None }
    }

    pub(crate) fn input(message: impl fmt::Display) -> Error {
        Error::new(ErrorKind::Input, message)
    }

    /// An error if the input is too large for any reader.
    pub(crate) fn check_size(input: &[u8]) -> Result<(), Error> {
        match input.len() as u64 {
            ..=llconv_ir::limits::INPUT_BYTES => Ok(()),
            _ => Err(Error::input("the input is larger than the limit of 4 GiB")),
        }
    }

    pub(crate) fn at(self, position: Option<Position>) -> Error {
        Error { position, ..self }
    }

    /// Names the member of a container that the error is about.
    pub(crate) fn within(self, member: &str) -> Error {
        Error { message: format!("member {}: {}", printable(member), self.message), ..self }
    }

    pub(crate) fn bitcode(error: llconv_bitcode::Error) -> Error {
        Error::input(format_args!("the bitcode has {}", error.message())).at(error.bit().map(Position::Bit))
    }

    pub(crate) fn syntax(error: llconv_text::ParseError) -> Error {
        Error::input(&error.message).at(Some(Position::Text {
            offset: error.offset,
            line: error.line,
            column: error.column,
        }))
    }

    pub(crate) fn refusal(refusal: llconv_translate::Refusal) -> Error {
        Error { nearest: refusal.nearest.map(Release), ..Error::new(ErrorKind::Refused, refusal) }
    }

    /// Which kind of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The sentence without the position.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Where in the input the fault lies, if it lies in one place.
    pub fn position(&self) -> Option<Position> {
        self.position
    }

    /// For a refusal, the release closest to the target that has the construct.
    pub fn nearest_release(&self) -> Option<Release> {
        self.nearest
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.position {
            None => f.write_str(&self.message),
            Some(Position::Bit(bit)) => write!(f, "{}, at bit {bit}", self.message),
            Some(Position::Text { line, column, .. }) => write!(f, "{}, at line {line}, column {column}", self.message),
        }
    }
}

impl std::error::Error for Error {}
