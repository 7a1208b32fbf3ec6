//! Bits, abbreviations and blocks. Internal to llconv: nothing here is a stable API.

mod abbreviation;
mod cursor;
mod reader;
mod sink;
#[cfg(test)]
mod tests;
mod writer;

pub use abbreviation::{Abbreviation, Encoding};
pub use cursor::Cursor;
pub use reader::{Block, BlockInfo, Entry, Header, Operands, Record};
pub use sink::Sink;
pub use writer::{Defined, Writer};

/// The id of the block that holds other blocks' abbreviations.
pub const BLOCK_INFO: u64 = 0;

const END_BLOCK: u64 = 0;
const ENTER_BLOCK: u64 = 1;
const DEFINE_ABBREVIATION: u64 = 2;
const UNABBREVIATED: u64 = 3;

/// The id of the first abbreviation that a block inherits or defines.
pub const FIRST_ABBREVIATION: u64 = 4;

/// In eight chunks of six bits, the bits that say that another chunk follows.
const VBR6_MARKS: u64 = 0x8208_2082_0820;

/// The record in the block info that says which block the next abbreviations are for.
const SET_BLOCK_ID: u64 = 1;

/// A stream that breaks the rules of the format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{problem} at bit {bit}")]
pub struct Error {
    pub bit: u64,
    pub problem: &'static str,
}
