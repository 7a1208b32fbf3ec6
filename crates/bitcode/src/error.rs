//! Why bitcode could not be read or written.

use std::fmt;

use llconv_ir::Module;
use llconv_ir::limits::Allowance;

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Boxed, so that results stay small on the paths that decode every record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    message: String,
    bit: Option<u64>,
    /// Whether a later release may give a meaning to what was found.
    is_unknown: bool,
}

impl Error {
    #[cold]
    pub(crate) fn new(message: impl Into<String>) -> Error {
        Error(Box::new(Details { message: message.into(), bit: None, is_unknown: false }))
    }

    /// Places an error that has no place yet.
    #[cold]
    pub(crate) fn at(mut self, bit: u64) -> Error {
        self.0.bit.get_or_insert(bit);
        self
    }

    #[cold]
    fn of_unknown(found: String) -> Error {
        let message = format!("{found} (unknown to LLVM {} and earlier)", llconv_ir::Release::LATEST);
        Error(Box::new(Details { message, bit: None, is_unknown: true }))
    }

    /// Says so if the file's age may be the cause, given its identification string.
    #[cold]
    #[must_use]
    pub fn made_by(mut self, producer: Option<&[u8]>) -> Error {
        let verdict = match producer {
            Some(name) if crate::is_newer(name) => format!(": `{}` made it", name.escape_ascii()),
            _ if !self.0.is_unknown => return self,
            Some(name) => format!(", or else damaged or a fork's: `{}` made it", name.escape_ascii()),
            None => ", or else damaged or a fork's: it does not say who made it".to_owned(),
        };
        self.0.message += &format!("; the file is newer than llconv{verdict}");
        self
    }

    /// The offset in bits from the start of the raw bitcode, if the fault has one.
    pub fn bit(&self) -> Option<u64> {
        self.0.bit
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }
}

impl From<llconv_bitstream::Error> for Error {
    #[cold]
    fn from(error: llconv_bitstream::Error) -> Error {
        Error::new(error.problem).at(error.bit)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())?;
        self.bit().map_or(Ok(()), |bit| write!(f, " at bit {bit}"))
    }
}

impl std::error::Error for Error {}

pub(crate) trait OrError<T> {
    /// The value, or else an error that says what was found instead.
    fn or_error(self, found: &'static str) -> Result<T>;
}

impl<T> OrError<T> for Option<T> {
    #[inline]
    fn or_error(self, found: &'static str) -> Result<T> {
        self.ok_or_else(|| Error::new(found))
    }
}

#[inline]
pub(crate) fn ensure(condition: bool, found: &'static str) -> Result<()> {
    condition.then_some(()).or_error(found)
}

/// Spends `bytes` of the module's allowance, and fails once that is exceeded.
#[inline]
pub(crate) fn spend(module: &mut Module, bytes: usize) -> Result<()> {
    module.allowance.spend(bytes);
    if module.allowance.is_exceeded() { Err(overgrown()) } else { Ok(()) }
}

#[cold]
pub(crate) fn overgrown() -> Error {
    Error::new(format!("a module that {}", Allowance::EXCEEDED))
}

/// A number that stands for something that no release up to the newest has.
#[cold]
pub(crate) fn unknown(what: &str, number: u64) -> Error {
    Error::of_unknown(format!("{what} {number}"))
}

#[cold]
pub(crate) fn unknown_operands(what: &str) -> Error {
    Error::of_unknown(format!("{what} with more properties"))
}
