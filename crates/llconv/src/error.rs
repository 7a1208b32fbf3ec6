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
    /// llconv has a bug: it panicked.
    Internal,
}

/// The failures that are not a translation's refusal. `docs/command-line.md` lists them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Code {
    Bitcode,
    Syntax,
    Module,
    Container,
    Foreign,
    Script,
    InputSize,
    NotOneModule,
    Usage,
    Translation,
    Unwritable,
    Unprintable,
    Unreadable,
    Timeout,
    Internal,
}

impl Code {
    fn name_and_kind(self) -> (&'static str, ErrorKind) {
        match self {
            Code::Bitcode => ("invalid-bitcode", ErrorKind::Input),
            Code::Syntax => ("invalid-syntax", ErrorKind::Input),
            Code::Module => ("invalid-module", ErrorKind::Input),
            Code::Container => ("invalid-container", ErrorKind::Input),
            Code::Foreign => ("other-format", ErrorKind::Input),
            Code::Script => ("invalid-script", ErrorKind::Input),
            Code::InputSize => ("input-too-large", ErrorKind::Input),
            Code::NotOneModule => ("not-one-module", ErrorKind::Input),
            Code::Usage => ("usage", ErrorKind::Usage),
            Code::Translation => ("invalid-translation", ErrorKind::Refused),
            Code::Unwritable => ("unwritable", ErrorKind::Refused),
            Code::Unprintable => ("unprintable", ErrorKind::Input),
            Code::Unreadable => ("unreadable", ErrorKind::Input),
            Code::Timeout => ("timeout", ErrorKind::Input),
            Code::Internal => ("internal", ErrorKind::Internal),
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
    pub(crate) subject: Option<Box<Subject>>,
    /// The construct that a rule refuses, and the function that holds it.
    pub(crate) refused: Option<Box<(String, Option<String>)>>,
}

/// The input that an error is about.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Subject {
    pub(crate) name: String,
    /// The line of text at fault, on either side of the position.
    pub(crate) before: Vec<u8>,
    pub(crate) after: Vec<u8>,
    /// Lines that follow the message.
    pub(crate) notes: Vec<String>,
}

impl Error {
    /// Control characters, which names from the input may hold, are escaped.
    pub(crate) fn new(code: Code, message: impl fmt::Display) -> Error {
        let (code, kind) = code.name_and_kind();
        Error {
            kind,
            code,
            message: printable(&message.to_string()),
            position: None,
            nearest: None,
            subject: None,
            refused: None,
        }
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

    /// An error if the input is of a known format that llconv does not read.
    pub(crate) fn check_format(input: &[u8]) -> Result<(), Error> {
        llconv_container::Foreign::of(input).map_or(Ok(()), |format| {
            Err(Error::new(Code::Foreign, format_args!("the file is {}; {}", format.name, format.advice)))
        })
    }

    pub(crate) fn at(self, position: Option<Position>) -> Error {
        Error { position, ..self }
    }

    /// Names the member of a container that the error is about.
    pub(crate) fn within(self, member: &str) -> Error {
        Error { message: format!("member {}: {}", printable(member), self.message), ..self }
    }

    /// Names the input, whose contents are `bytes`, for the diagnostic.
    pub(crate) fn about(self, name: &str, bytes: &[u8]) -> Error {
        let mut subject = Subject { name: name.to_owned(), ..Subject::default() };
        if let Some(Position::Text { offset, .. }) = self.position {
            let (before, after) = bytes.split_at(offset.min(bytes.len()));
            subject.before = before.rsplit(|&byte| byte == b'\n').next().unwrap_or_default().to_vec();
            subject.after = after.split(|&byte| byte == b'\n').next().unwrap_or_default().trim_ascii_end().to_vec();
        }
        Error { subject: Some(Box::new(subject)), ..self }
    }

    /// Adds lines to the diagnostic of an error that names its input.
    pub(crate) fn noting(mut self, notes: impl IntoIterator<Item = String>) -> Error {
        if let Some(subject) = &mut self.subject {
            subject.notes.extend(notes);
        }
        self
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
        let refused = Some(Box::new((printable(&refusal.construct), refusal.function.as_deref().map(printable))));
        Error { nearest: refusal.nearest.map(Release), refused, ..Error::refused(refusal.rule.code, refusal) }
    }

    /// Which kind of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The command's exit status for it.
    pub fn status(&self) -> u8 {
        match self.kind {
            ErrorKind::Input => 1,
            ErrorKind::Usage => 2,
            ErrorKind::Refused => 3,
            ErrorKind::Internal => 4,
        }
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
        for code in [
            Bitcode,
            Syntax,
            Module,
            Container,
            Foreign,
            Script,
            InputSize,
            NotOneModule,
            Usage,
            Translation,
            Unwritable,
            Unprintable,
            Unreadable,
            Timeout,
            Internal,
        ] {
            assert!(manual.contains(&format!("| `{}` |", code.name_and_kind().0)), "{code:?}");
        }
    }
}
