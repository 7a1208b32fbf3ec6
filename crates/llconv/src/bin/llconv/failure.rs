//! How a command fails: a message and an exit status.

use std::fmt::Display;
use std::io;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use llconv::{ErrorKind, Position};

/// The status for unreadable or invalid input, and for I/O errors.
pub const INVALID: u8 = 1;
pub const USAGE: u8 = 2;
pub const REFUSED: u8 = 3;

#[derive(Debug)]
pub struct Failure {
    pub status: u8,
    /// Ready for standard error. Empty if there is nothing left to say.
    pub message: String,
}

impl Failure {
    pub fn new(status: u8, message: impl Display) -> Failure {
        Failure { status, message: format!("error: {message}") }
    }

    /// A reader that has seen enough is no failure.
    pub fn io(name: impl Display, error: &io::Error) -> Failure {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Failure { status: 0, message: String::new() },
            _ => Failure::new(INVALID, format_args!("{name}: {error}")),
        }
    }

    /// The end of a command that has told of each failure. Invalid input outranks a refusal.
    pub fn worst_of(statuses: impl IntoIterator<Item = u8>) -> Result<(), Failure> {
        statuses.into_iter().min().map_or(Ok(()), |status| Err(Failure { status, message: String::new() }))
    }

    /// An error about the input `name`, whose contents are `bytes`.
    pub fn about(name: &str, bytes: &[u8], error: &llconv::Error) -> Failure {
        let status = match error.kind() {
            ErrorKind::Refused => REFUSED,
            ErrorKind::Usage => USAGE,
            _ => INVALID,
        };
        match error.position() {
            Some(Position::Text { offset, line, .. }) => {
                Failure { status, message: excerpt(name, bytes, offset, line, error) }
            }
            _ => Failure::new(status, format_args!("{name}: {error} [{}]", error.code())),
        }
    }
}

/// The message above the line of text that it is about.
fn excerpt(name: &str, text: &[u8], offset: usize, line: usize, error: &llconv::Error) -> String {
    let (before, after) = text.split_at(offset.min(text.len()));
    let before = before.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    let after = after.split(|&byte| byte == b'\n').next().unwrap_or_default().trim_ascii_end();
    // The renderer shows ASCII's control characters as pictures, but passes the others on.
    let shown = |bytes| String::from_utf8_lossy(bytes).replace(|c: char| c.is_control() && !c.is_ascii(), "\u{fffd}");
    let before = shown(before);
    let before = before.trim_start_matches('\u{feff}');
    let source = format!("{before}{}", shown(after));
    let mark = AnnotationKind::Primary.span(before.len()..before.len());
    let snippet = Snippet::source(&source).line_start(line).path(name).annotation(mark);
    let title = format!("{} [{}]", error.message(), error.code());
    Renderer::plain().render(&[Level::ERROR.primary_title(title).element(snippet)])
}
