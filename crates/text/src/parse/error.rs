//! Errors, and where in the text they are.

use std::fmt;

pub(super) const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// Why text is no module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    /// In bytes from the start of the text.
    pub offset: usize,
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    pub message: String,
}

impl ParseError {
    /// A message about what stands at `offset` in `text`.
    pub fn new(text: &[u8], offset: usize, message: String) -> ParseError {
        let before = &text[..offset.min(text.len())];
        let line_start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
        let in_line = before[line_start..].strip_prefix(BYTE_ORDER_MARK).unwrap_or(&before[line_start..]);
        let line = 1 + memchr::memchr_iter(b'\n', before).count();
        ParseError { offset, line, column: 1 + String::from_utf8_lossy(in_line).chars().count(), message }
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.line, self.column, self.message)
    }
}

impl std::error::Error for ParseError {}

pub(super) fn check_encoding(text: &[u8]) -> Result<(), ParseError> {
    let message = match text {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=127, 0, 1..=127, 0, ..] | [0, 1..=127, 0, 1..=127, ..] => {
            "the text is encoded as UTF-16; save it as UTF-8"
        }
        _ if text.len() as u64 > llconv_ir::limits::INPUT_BYTES => "the text is longer than the limit of 4 GiB",
        _ => return Ok(()),
    };
    Err(ParseError::new(text, 0, message.to_owned()))
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Fault {
    Invalid(String),
    /// No other release would read the text either.
    BeyondLimit(String),
    /// The pass has to start again, with opaque pointers for typed ones or the reverse.
    OtherPointers,
}

#[derive(Debug)]
pub(super) struct Failure {
    pub offset: usize,
    pub fault: Fault,
}

impl Failure {
    pub fn message(&self) -> String {
        match &self.fault {
            Fault::Invalid(message) | Fault::BeyondLimit(message) => message.clone(),
            Fault::OtherPointers => "typed and opaque pointers are mixed".to_owned(),
        }
    }
}

/// Boxed, so that the results of the many small parsing functions stay small.
pub(super) type Parse<T> = Result<T, Box<Failure>>;

#[cold]
pub(super) fn beyond_limit(offset: usize, message: String) -> Box<Failure> {
    Box::new(Failure { offset, fault: Fault::BeyondLimit(message) })
}

#[cold]
pub(super) fn invalid(offset: usize, message: impl Into<String>) -> Box<Failure> {
    Box::new(Failure { offset, fault: Fault::Invalid(message.into()) })
}
