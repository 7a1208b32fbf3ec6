//! Takes a record apart, and walks the records of a block.

use llconv_bitstream::{BlockInfo, Header, Record};

use crate::codes::block::{METADATA, STRING_TABLE, SYMBOL_TABLE};
use crate::error::{OrError, Result, unknown, unknown_operands};

/// The operands of a record that are not read yet.
#[derive(Clone, Copy)]
pub(crate) struct Fields<'r>(pub(super) &'r [u64]);

const TOO_SHORT: &str = "a record with too few operands";

impl<'r> Fields<'r> {
    #[inline]
    pub(super) fn next(&mut self) -> Result<u64> {
        self.optional().or_error(TOO_SHORT)
    }

    #[inline]
    pub(super) fn optional(&mut self) -> Option<u64> {
        self.0.split_off_first().copied()
    }

    /// For a field that older writers leave out.
    #[inline]
    pub(super) fn or_zero(&mut self) -> u64 {
        self.optional().unwrap_or(0)
    }

    #[inline]
    pub(super) fn flag(&mut self) -> bool {
        self.or_zero() != 0
    }

    pub(super) fn next_u32(&mut self) -> Result<u32> {
        u32::try_from(self.next()?).ok().or_error("a number that does not fit in 32 bits")
    }

    /// The row of a keyword table that the next operand numbers.
    #[inline]
    pub(super) fn keyword<T>(&mut self, what: &str, from_code: impl Fn(u64) -> Option<T>) -> Result<T> {
        let code = self.next()?;
        from_code(code).ok_or_else(|| unknown(what, code))
    }

    /// The same, where zero or a missing operand means none.
    pub(super) fn optional_keyword<T>(
        &mut self,
        what: &str,
        from_code: impl Fn(u64) -> Option<T>,
    ) -> Result<Option<T>> {
        match self.or_zero() {
            0 => Ok(None),
            code => from_code(code).map(Some).ok_or_else(|| unknown(what, code)),
        }
    }

    pub(super) fn take(&mut self, count: u64) -> Result<&'r [u64]> {
        usize::try_from(count).ok().and_then(|count| self.0.split_off(..count)).or_error(TOO_SHORT)
    }

    /// A string that follows its length.
    pub(super) fn counted_string(&mut self) -> Result<Vec<u8>> {
        let len = self.next()?;
        Ok(Fields(self.take(len)?).string())
    }

    /// A string that a zero ends.
    pub(super) fn terminated_string(&mut self) -> Result<Vec<u8>> {
        let len = self.0.iter().position(|&operand| operand == 0).or_error("a string without an end")?;
        Ok(Fields(&self.take(len as u64 + 1)?[..len]).string())
    }

    /// All that is left, as bytes.
    pub(super) fn string(self) -> Vec<u8> {
        self.0.iter().map(|&operand| operand as u8).collect()
    }

    /// Later releases add operands at a record's end, where zero keeps the old meaning.
    #[inline]
    pub(super) fn finish(self, what: &str) -> Result<()> {
        if self.0.iter().all(|&field| field == 0) { Ok(()) } else { Err(unknown_operands(what)) }
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// Shows each record of a block to `read`, and places the errors of that at the record.
#[inline]
pub(crate) fn for_each_record<'a>(
    header: Header<'a>,
    info: &BlockInfo,
    mut read: impl FnMut(u64, Fields<'_>, &'a [u8]) -> Result<()>,
) -> Result<()> {
    let (mut block, mut record) = (header.open(info), Record::default());
    let expects_blobs = matches!(header.id, METADATA | STRING_TABLE | SYMBOL_TABLE);
    while let Some(code) = block.next_record(&mut record)? {
        if !expects_blobs {
            record.spell_out_blob();
        }
        read(code, Fields(&record.operands), record.blob).map_err(|error| error.at(record.start))?;
    }
    Ok(())
}
