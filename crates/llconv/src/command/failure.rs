//! How a command fails: a message and an exit status.

use std::fmt::Display;
use std::io;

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
}

impl From<crate::Error> for Failure {
    fn from(error: crate::Error) -> Failure {
        Failure { status: error.status(), message: error.diagnostic() }
    }
}
