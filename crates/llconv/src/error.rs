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

/// The failures that are not a translation's refusal. `docs/command-line.md` lists them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Code {
    Bitcode,
    Syntax,
    Module,
    Container,
    Script,
    InputSize,
    NotOneModule,
    Usage,
    Translation,
    Unwritable,
}

impl Code {
    fn name_and_kind(self) -> (&'static str, ErrorKind) {
        match self {
            Code::Bitcode => ("invalid-bitcode", ErrorKind::Input),
            Code::Syntax => ("invalid-syntax", ErrorKind::Input),
            Code::Module => ("invalid-module", ErrorKind::Input),
            Code::Container => ("invalid-container", ErrorKind::Input),
            Code::Script => ("invalid-script", ErrorKind::Input),
            Code::InputSize => ("input-too-large", ErrorKind::Input),
            Code::NotOneModule => ("not-one-module", ErrorKind::Input),
            Code::Usage => ("usage", ErrorKind::Usage),
            Code::Translation => ("invalid-translation", ErrorKind::Refused),
            Code::Unwritable => ("unwritable", ErrorKind::Refused),
        }
    }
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
    code: &'static str,
    message: String,
    position: Option<Position>,
    nearest: Option<Release>,
}

impl Error {
    /// Control characters, which names from the input may hold, are escaped.
    pub(crate) fn new(code: Code, message: impl fmt::Display) -> Error {
        let (code, kind) = code.name_and_kind();
        Error { kind, code, message: printable(&message.to_string()), position: None, nearest: None }
    }

    pub(crate) fn container(message: impl fmt::Display) -> Error {
        Error::new(Code::Container, message)
    }

    /// A refusal that has the code of a rule.
    pub(crate) fn refused(code: &'static str, message: impl fmt::Display) -> Error {
        Error { code, ..Error::new(Code::Translation, message) }
    }

    /// An error if the input is too large for any reader.
    pub(crate) fn check_size(input: &[u8]) -> Result<(), Error> {
        match input.len() as u64 {
            ..=llconv_ir::limits::INPUT_BYTES => Ok(()),
            _ => Err(Error::new(Code::InputSize, "the input is larger than the limit of 4 GiB")),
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
        Error::new(Code::Bitcode, format_args!("the bitcode has {}", error.message()))
            .at(error.bit().map(Position::Bit))
    }

    pub(crate) fn in_text(code: Code, error: llconv_text::ParseError) -> Error {
        Error::new(code, &error.message).at(Some(Position::Text {
            offset: error.offset,
            line: error.line,
            column: error.column,
        }))
    }

    pub(crate) fn refusal(refusal: llconv_translate::Refusal) -> Error {
        Error { nearest: refusal.nearest.map(Release), ..Error::refused(refusal.rule.code, refusal) }
    }

    /// Which kind of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Names the kind of failure, and never changes. `docs/command-line.md` lists the codes.
    /// A refusal has that of its rule in `docs/translation.md`, also where the options forbid a loss.
    pub fn code(&self) -> &'static str {
        self.code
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

#[cfg(test)]
mod tests {
    use super::Code::*;

    #[test]
    fn the_manual_lists_each_code() {
        let manual =
            std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/command-line.md")).unwrap();
        for code in
            [Bitcode, Syntax, Module, Container, Script, InputSize, NotOneModule, Usage, Translation, Unwritable]
        {
            assert!(manual.contains(&format!("| `{}` |", code.name_and_kind().0)), "{code:?}");
        }
    }
}
