//! Walks blocks and records. A nested block is skipped by its length, and can be opened at any later time.

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::Arc;

use llconv_limits::ABBREVIATION_OPERANDS;

use crate::abbreviation::{CHAR6, Tail};
use crate::{
    Abbreviation, Cursor, DEFINE_ABBREVIATION, END_BLOCK, ENTER_BLOCK, Encoding, Error, FIRST_ABBREVIATION,
    SET_BLOCK_ID, UNABBREVIATED,
};

/// The abbreviations that each kind of block starts with, and the bit from which it does.
#[derive(Clone, Debug, Default)]
pub struct BlockInfo(HashMap<u64, (Arc<Vec<Abbreviation>>, u64)>);

impl BlockInfo {
    /// Adds what a block info block defines.
    pub fn read(&mut self, header: Header<'_>) -> Result<(), Error> {
        let (mut block, mut record) = (header.open(&BlockInfo::default()), Record::default());
        let mut target = None;
        loop {
            let entry = block.next(&mut record)?;
            if !block.own.is_empty() {
                let id = target.ok_or(block.error("an abbreviation for no block"))?;
                let (known, _) = self.0.entry(id).or_insert_with(|| (Arc::default(), header.start()));
                Arc::make_mut(known).append(&mut block.own);
            }
            match entry {
                Entry::End => return Ok(()),
                Entry::Record(SET_BLOCK_ID) => target = record.operands.first().copied(),
                _ => {}
            }
        }
    }
}

/// Where a block is.
#[derive(Clone, Copy, Debug)]
pub struct Header<'a> {
    pub id: u64,
    /// The width of its abbreviation ids.
    pub width: u32,
    start: Cursor<'a>,
    end: u64,
}

impl<'a> Header<'a> {
    pub fn open(self, info: &BlockInfo) -> Block<'a> {
        // Zig writes the module's metadata first, and then abbreviations for that of functions.
        let inherited = info.0.get(&self.id).filter(|known| known.1 < self.start()).map(|known| known.0.clone());
        Block { cursor: self.start, width: self.width, end: self.end, inherited, own: Vec::new() }
    }

    /// The bit at which its contents start.
    pub fn start(&self) -> u64 {
        self.start.position()
    }

    pub fn bits(&self) -> u64 {
        self.end - self.start()
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Entry<'a> {
    End,
    Block(Header<'a>),
    /// With its code.
    Record(u64),
}

/// A record's operands, in room that only grows.
#[derive(Clone, Debug, Default)]
pub struct Operands {
    room: Vec<u64>,
    len: usize,
}

impl Operands {
    #[inline]
    fn clear(&mut self) {
        self.len = 0;
    }

    /// Adds operands, for the caller to fill in.
    #[inline(always)]
    fn extend_by(&mut self, count: usize) -> &mut [u64] {
        let start = self.len;
        self.len += count;
        if self.room.len() < self.len {
            self.grow();
        }
        &mut self.room[start..self.len]
    }

    #[cold]
    fn grow(&mut self) {
        self.room.resize(self.len.max(32), 0);
    }
}

impl Deref for Operands {
    type Target = [u64];

    #[inline]
    fn deref(&self) -> &[u64] {
        &self.room[..self.len]
    }
}

/// A record's contents. One is reused for many records.
#[derive(Clone, Debug, Default)]
pub struct Record<'a> {
    pub operands: Operands,
    pub blob: &'a [u8],
    /// The bit at which it starts.
    pub start: u64,
}

impl Record<'_> {
    /// Makes the blob's bytes operands, as they are to LLVM wherever it does not expect a blob.
    #[inline]
    pub fn spell_out_blob(&mut self) {
        if !self.blob.is_empty() {
            let blob = std::mem::take(&mut self.blob);
            self.operands.extend_by(blob.len()).iter_mut().zip(blob).for_each(|(slot, &byte)| *slot = byte.into());
        }
    }
}

/// A block being read.
#[derive(Clone, Debug)]
pub struct Block<'a> {
    cursor: Cursor<'a>,
    width: u32,
    end: u64,
    inherited: Option<Arc<Vec<Abbreviation>>>,
    own: Vec<Abbreviation>,
}

impl<'a> Block<'a> {
    /// The top level of a stream, from a byte on. It has no end mark, so stop by [`Block::bits_left`].
    pub fn top_level(bytes: &'a [u8], start: usize) -> Block<'a> {
        let cursor = Cursor::new(bytes, start as u64 * 8);
        Block { cursor, width: 2, end: bytes.len() as u64 * 8, inherited: None, own: Vec::new() }
    }

    #[inline]
    pub fn position(&self) -> u64 {
        self.cursor.position()
    }

    /// Goes back to where [`Record::start`] says an entry starts.
    pub fn rewind(&mut self, position: u64) {
        self.cursor.seek(position);
    }

    #[inline]
    pub fn bits_left(&self) -> u64 {
        self.end.saturating_sub(self.position())
    }

    /// Whether the block has so far defined an abbreviation for records of this code.
    pub fn abbreviates(&self, code: u64) -> bool {
        self.own.iter().any(|abbreviation| abbreviation.code == Encoding::Literal(code))
    }

    #[cold]
    fn error(&self, problem: &'static str) -> Error {
        Error { bit: self.position().min(self.end), problem }
    }

    /// The next entry; a record's contents go to `record`.
    #[inline(always)]
    pub fn next(&mut self, record: &mut Record<'a>) -> Result<Entry<'a>, Error> {
        llconv_limits::tick();
        loop {
            record.start = self.position();
            let entry = match self.cursor.fixed(self.width) {
                END_BLOCK => Entry::End,
                ENTER_BLOCK => Entry::Block(self.skip_block()?),
                DEFINE_ABBREVIATION => {
                    self.define_abbreviation()?;
                    continue;
                }
                UNABBREVIATED => Entry::Record(self.unabbreviated(record)?),
                id => Entry::Record(self.abbreviated((id - FIRST_ABBREVIATION) as usize, record)?),
            };
            return if self.position() <= self.end { Ok(entry) } else { Err(self.error("a block that ends too soon")) };
        }
    }

    /// The code of the next record, passing over nested blocks. None at the block's end.
    #[inline]
    pub fn next_record(&mut self, record: &mut Record<'a>) -> Result<Option<u64>, Error> {
        loop {
            match self.next(record)? {
                Entry::End => return Ok(None),
                Entry::Record(code) => return Ok(Some(code)),
                Entry::Block(_) => {}
            }
        }
    }

    fn skip_block(&mut self) -> Result<Header<'a>, Error> {
        let (id, width) = (self.cursor.vbr(8), self.cursor.vbr(4));
        self.cursor.align_to_word();
        let bits = self.cursor.fixed(32) * 32;
        if !(2..=32).contains(&width) {
            return Err(self.error("a block with an impossible abbreviation width"));
        }
        if bits > self.bits_left() {
            return Err(self.error("a block that is longer than what holds it (is the file cut short?)"));
        }
        let header = Header { id, width: width as u32, start: self.cursor, end: self.position() + bits };
        self.cursor.seek(header.end);
        Ok(header)
    }

    fn define_abbreviation(&mut self) -> Result<(), Error> {
        let count = self.cursor.vbr(5);
        if count > ABBREVIATION_OPERANDS {
            return Err(self.error("an abbreviation with more operands than the limit"));
        }
        let (mut operands, mut tail, mut in_array) = (Vec::with_capacity(count as usize), Tail::None, false);
        let mut is_usable = true;
        for left in (0..count).rev() {
            let cursor = &mut self.cursor;
            let kind = if cursor.fixed(1) == 1 { None } else { Some(cursor.fixed(3)) };
            let encoding = match (kind, if matches!(kind, Some(1 | 2)) { cursor.vbr(5) } else { 0 }) {
                (None, _) => Encoding::Literal(cursor.vbr(8)),
                (Some(1 | 2), 0) => Encoding::Literal(0),
                (Some(1), width @ 1..=32) => Encoding::Fixed(width as u32),
                (Some(2), width @ 2..=32) => Encoding::Vbr(width as u32),
                (Some(4), _) => Encoding::Char6,
                (Some(3), _) if left == 1 => {
                    in_array = true;
                    continue;
                }
                (Some(5), _) if left == 0 && !in_array => {
                    tail = Tail::Blob;
                    continue;
                }
                (Some(3 | 5), _) | (Some(1 | 2), ..=64) => {
                    is_usable = false;
                    continue;
                }
                _ => return Err(self.error("a malformed abbreviation")),
            };
            if in_array { tail = Tail::Array(encoding) } else { operands.push(encoding) }
        }
        if count == 0 {
            return Err(self.error("an abbreviation without a record code"));
        }
        self.own.push(if is_usable && !operands.is_empty() {
            Abbreviation { code: operands.remove(0), operands, tail }
        } else {
            Abbreviation { code: Encoding::Literal(0), operands: Vec::new(), tail: Tail::Unusable }
        });
        Ok(())
    }

    #[inline(never)]
    fn unabbreviated(&mut self, record: &mut Record<'a>) -> Result<u64, Error> {
        let mut cursor = self.cursor;
        let (code, count) = (cursor.vbr6(), cursor.vbr6());
        if count > self.bits_left() / 6 {
            return Err(self.error("a record with more operands than its block has room for"));
        }
        record.operands.clear();
        read_array(&mut cursor, Encoding::Vbr(6), count, &mut record.operands);
        record.blob = &[];
        self.cursor = cursor;
        Ok(code)
    }

    #[inline(never)]
    fn abbreviated(&mut self, index: usize, record: &mut Record<'a>) -> Result<u64, Error> {
        let inherited = self.inherited.as_deref().map_or(&[][..], Vec::as_slice);
        let abbreviation = inherited.get(index).or_else(|| self.own.get(index - inherited.len()));
        let abbreviation = abbreviation.ok_or_else(|| self.error("a record with an undefined abbreviation"))?;
        let mut cursor = self.cursor;
        let code = read(&mut cursor, abbreviation.code);
        record.operands.clear();
        for (slot, &encoding) in
            record.operands.extend_by(abbreviation.operands.len()).iter_mut().zip(&abbreviation.operands)
        {
            *slot = read(&mut cursor, encoding);
        }
        record.blob = &[];
        if abbreviation.tail != Tail::None {
            let count = cursor.vbr6();
            let too_long = || self.error("an array that is longer than its block");
            if let Tail::Array(element) = abbreviation.tail {
                let least_bits = match element {
                    Encoding::Fixed(width) | Encoding::Vbr(width) => width,
                    Encoding::Char6 => 6,
                    Encoding::Literal(_) if count > ABBREVIATION_OPERANDS => {
                        return Err(self.error("an array of more zero-width fields than the limit"));
                    }
                    Encoding::Literal(_) => 0,
                };
                if count.saturating_mul(least_bits.into()) > self.bits_left() {
                    return Err(too_long());
                }
                read_array(&mut cursor, element, count, &mut record.operands);
            } else if abbreviation.tail == Tail::Unusable {
                return Err(self.error("a record with a malformed abbreviation"));
            } else {
                cursor.align_to_word();
                let rest = cursor.bytes().get((cursor.position() / 8) as usize..).unwrap_or_default();
                record.blob = usize::try_from(count).ok().and_then(|len| rest.get(..len)).ok_or_else(too_long)?;
                cursor.seek(cursor.position() + count * 8);
                cursor.align_to_word();
            }
        }
        self.cursor = cursor;
        Ok(code)
    }
}

#[inline(always)]
fn read_array(cursor: &mut Cursor<'_>, element: Encoding, count: u64, operands: &mut Operands) {
    let slots = operands.extend_by(count as usize);
    match element {
        Encoding::Vbr(6) => cursor.fill_vbr6(slots),
        Encoding::Fixed(width) => slots.iter_mut().for_each(|slot| *slot = cursor.fixed(width)),
        _ => slots.iter_mut().for_each(|slot| *slot = read(cursor, element)),
    }
}

#[inline(always)]
fn read(cursor: &mut Cursor<'_>, encoding: Encoding) -> u64 {
    // Asking this first spares most operands a jump through a table.
    if encoding == Encoding::Vbr(6) {
        return cursor.vbr6();
    }
    match encoding {
        Encoding::Literal(value) => value,
        Encoding::Fixed(width) => cursor.fixed(width),
        Encoding::Vbr(width) => cursor.vbr(width),
        Encoding::Char6 => CHAR6[cursor.fixed(6) as usize].into(),
    }
}
