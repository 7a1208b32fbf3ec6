//! Changes numbers in a copy of a file, and a range of it that may grow or shrink.
//!
//! The writers of `object` lay a file out anew, and know only some kinds of section. This leaves all else as it was.

use std::ops::Range;

use crate::Error;

/// A number of two, four or eight bytes within the original.
pub(crate) type Field<'a> = &'a [u8];

pub(crate) struct Patch<'a> {
    original: &'a [u8],
    copy: Vec<u8>,
    is_big_endian: bool,
    overflows: bool,
}

/// Where `part`, which is borrowed from `whole`, lies in it.
pub(crate) fn range_in(whole: &[u8], part: &[u8]) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

/// `contents`, padded so that what follows a range of `old_len` bytes moves by a multiple of `alignment`.
pub(crate) fn padded(contents: &[u8], old_len: usize, alignment: usize) -> Vec<u8> {
    let padding = (old_len % alignment + alignment - contents.len() % alignment) % alignment;
    let mut padded = contents.to_vec();
    padded.resize(contents.len() + padding, 0);
    padded
}

impl<'a> Patch<'a> {
    pub(crate) fn new(original: &'a [u8], is_big_endian: bool) -> Patch<'a> {
        Patch { original, copy: original.to_vec(), is_big_endian, overflows: false }
    }

    /// The original value.
    pub(crate) fn get(&self, field: Field<'_>) -> u64 {
        let push = |value: u64, &byte: &u8| value << 8 | u64::from(byte);
        if self.is_big_endian { field.iter().fold(0, push) } else { field.iter().rev().fold(0, push) }
    }

    pub(crate) fn set(&mut self, field: Field<'_>, value: u64) {
        let bytes = value.to_le_bytes();
        let (kept, lost) = bytes.split_at(field.len());
        self.overflows |= lost.iter().any(|&byte| byte != 0);
        let place = &mut self.copy[range_in(self.original, field)];
        place.copy_from_slice(kept);
        if self.is_big_endian {
            place.reverse();
        }
    }

    /// Puts `contents` at the start of `range`, and zeros in the rest of it.
    pub(crate) fn overwrite(&mut self, range: Range<usize>, contents: &[u8]) {
        let place = &mut self.copy[range];
        place.fill(0);
        place[..contents.len()].copy_from_slice(contents);
    }

    pub(crate) fn finish(self) -> Result<Vec<u8>, Error> {
        match self.overflows {
            true => Err(Error::Unsupported("translated, it is too large for the offsets of its format")),
            false => Ok(self.copy),
        }
    }

    /// Replaces `range`, and moves each of the `offsets` that points past it.
    pub(crate) fn splice<'f>(
        mut self,
        range: Range<usize>,
        contents: &[u8],
        offsets: impl IntoIterator<Item = Field<'f>>,
    ) -> Result<Vec<u8>, Error> {
        for field in offsets {
            if let Some(beyond) = self.get(field).checked_sub(range.end as u64) {
                self.set(field, beyond.saturating_add((range.start + contents.len()) as u64));
            }
        }
        let copy = self.finish()?;
        Ok([&copy[..range.start], contents, &copy[range.end..]].concat())
    }
}
