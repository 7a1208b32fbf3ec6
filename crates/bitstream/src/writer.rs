//! Writes blocks and records.

use crate::abbreviation::{Tail, to_char6};
use crate::{
    Abbreviation, BLOCK_INFO, DEFINE_ABBREVIATION, END_BLOCK, ENTER_BLOCK, Encoding, FIRST_ABBREVIATION, SET_BLOCK_ID,
    UNABBREVIATED,
};

/// An abbreviation with the id that it has in some block.
#[derive(Clone, Debug)]
pub struct Defined {
    id: u64,
    abbreviation: Abbreviation,
}

#[derive(Clone, Copy, Debug)]
struct Scope {
    width: u32,
    next_id: u64,
    /// Where the block's contents start, just after its length.
    start: usize,
}

#[derive(Debug)]
pub struct Writer {
    bytes: Vec<u8>,
    /// Fewer than 32 bits that are not in `bytes` yet.
    pending: u64,
    pending_bits: u32,
    scope: Scope,
    outer: Vec<Scope>,
}

impl Writer {
    /// The top level of a stream that starts with `magic`.
    pub fn new(magic: [u8; 4]) -> Writer {
        let mut writer = Writer::detached(2, &[]);
        writer.bytes.extend(magic);
        writer
    }

    /// The contents of a block, to be given to [`Writer::splice`] later.
    /// `inherited` is what the block info defined for its kind.
    pub fn detached(width: u32, inherited: &[Defined]) -> Writer {
        let scope = Scope { width, next_id: FIRST_ABBREVIATION + inherited.len() as u64, start: 0 };
        Writer { bytes: Vec::new(), pending: 0, pending_bits: 0, scope, outer: Vec::new() }
    }

    /// Everything written, padded to a whole word.
    pub fn finish(mut self) -> Vec<u8> {
        self.align_to_word();
        self.bytes
    }

    /// Ends a detached block.
    pub fn finish_block(mut self) -> Vec<u8> {
        self.fixed(END_BLOCK, self.scope.width);
        self.finish()
    }

    /// A value that fits in `width` bits, at most 32.
    #[inline(always)]
    pub fn fixed(&mut self, value: u64, width: u32) {
        self.pending |= value << self.pending_bits;
        self.pending_bits += width;
        if self.pending_bits >= 32 {
            self.bytes.extend_from_slice(&(self.pending as u32).to_le_bytes());
            self.pending >>= 32;
            self.pending_bits -= 32;
        }
    }

    #[inline(always)]
    pub fn vbr(&mut self, mut value: u64, width: u32) {
        let more = 1 << (width - 1);
        // Gathering the chunks first makes most numbers one field.
        let (mut chunks, mut bits) = (0, 0);
        while value >= more {
            chunks |= (value & (more - 1) | more) << bits;
            (value, bits) = (value >> (width - 1), bits + width);
            if bits + width > 32 {
                self.fixed(chunks, bits);
                (chunks, bits) = (0, 0);
            }
        }
        self.fixed(chunks | value << bits, bits + width);
    }

    fn align_to_word(&mut self) {
        self.fixed(0, (32 - self.pending_bits) % 32);
    }

    fn block_header(&mut self, id: u64, width: u32, words: usize) {
        self.fixed(ENTER_BLOCK, self.scope.width);
        self.vbr(id, 8);
        self.vbr(width.into(), 4);
        self.align_to_word();
        self.bytes.extend((words as u32).to_le_bytes());
    }

    /// Opens a block. `inherited` is what the block info defined for its kind.
    pub fn enter(&mut self, id: u64, width: u32, inherited: &[Defined]) {
        self.block_header(id, width, 0);
        self.outer.push(self.scope);
        self.scope = Scope { width, next_id: FIRST_ABBREVIATION + inherited.len() as u64, start: self.bytes.len() };
    }

    pub fn exit(&mut self) {
        let Some(outer) = self.outer.pop() else { return };
        self.fixed(END_BLOCK, self.scope.width);
        self.align_to_word();
        let (start, words) = (self.scope.start, (self.bytes.len() - self.scope.start) as u32 / 4);
        self.bytes[start - 4..start].copy_from_slice(&words.to_le_bytes());
        self.scope = outer;
    }

    /// Adds a block that was written detached.
    pub fn splice(&mut self, id: u64, width: u32, contents: &[u8]) {
        self.block_header(id, width, contents.len() / 4);
        self.bytes.extend_from_slice(contents);
    }

    /// Defines an abbreviation for the rest of this block.
    pub fn define(&mut self, abbreviation: Abbreviation) -> Defined {
        self.fixed(DEFINE_ABBREVIATION, self.scope.width);
        let tail_count = match abbreviation.tail {
            Tail::None => 0,
            Tail::Blob => 1,
            Tail::Array(_) => 2,
        };
        self.vbr(1 + abbreviation.operands.len() as u64 + tail_count, 5);
        for &encoding in [abbreviation.code].iter().chain(&abbreviation.operands) {
            self.describe(encoding);
        }
        match abbreviation.tail {
            Tail::None => {}
            Tail::Blob => self.fixed(5 << 1, 4),
            Tail::Array(element) => {
                self.fixed(3 << 1, 4);
                self.describe(element);
            }
        }
        self.scope.next_id += 1;
        Defined { id: self.scope.next_id - 1, abbreviation }
    }

    fn describe(&mut self, encoding: Encoding) {
        match encoding {
            Encoding::Literal(value) => {
                self.fixed(1, 1);
                self.vbr(value, 8);
            }
            Encoding::Fixed(width) | Encoding::Vbr(width) => {
                self.fixed(if encoding == Encoding::Fixed(width) { 1 << 1 } else { 2 << 1 }, 4);
                self.vbr(width.into(), 5);
            }
            Encoding::Char6 => self.fixed(4 << 1, 4),
        }
    }

    /// Writes the block info, and returns for each block id what its blocks inherit.
    pub fn block_info<const N: usize>(&mut self, blocks: [(u64, Vec<Abbreviation>); N]) -> [Vec<Defined>; N] {
        self.enter(BLOCK_INFO, 2, &[]);
        let defined = blocks.map(|(id, abbreviations)| {
            self.record(SET_BLOCK_ID, &[id]);
            self.scope.next_id = FIRST_ABBREVIATION;
            abbreviations.into_iter().map(|abbreviation| self.define(abbreviation)).collect()
        });
        self.exit();
        defined
    }

    #[inline]
    pub fn record(&mut self, code: u64, operands: &[u64]) {
        self.fixed(UNABBREVIATED, self.scope.width);
        self.vbr(code, 6);
        self.vbr(operands.len() as u64, 6);
        for &operand in operands {
            self.vbr(operand, 6);
        }
    }

    /// Writes a record with the first of `choices` that can hold it, or else unabbreviated.
    #[inline]
    pub fn record_with(&mut self, choices: &[Defined], code: u64, operands: &[u64]) {
        let Some(choice) = choices.iter().find(|choice| choice.abbreviation.holds(code, operands)) else {
            return self.record(code, operands);
        };
        let rest = self.singles(choice, code, operands);
        if let Tail::Array(element) = choice.abbreviation.tail {
            self.vbr(rest.len() as u64, 6);
            rest.iter().for_each(|&value| self.encode(element, value));
        }
    }

    /// Writes a record whose abbreviation ends in a blob.
    pub fn blob(&mut self, defined: &Defined, code: u64, operands: &[u64], blob: &[u8]) {
        self.singles(defined, code, operands);
        self.vbr(blob.len() as u64, 6);
        self.align_to_word();
        self.bytes.extend_from_slice(blob);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
    }

    /// Writes what precedes an abbreviation's tail, and returns the operands that are left for it.
    #[inline]
    fn singles<'v>(&mut self, defined: &Defined, code: u64, operands: &'v [u64]) -> &'v [u64] {
        self.fixed(defined.id, self.scope.width);
        self.encode(defined.abbreviation.code, code);
        let encodings = &defined.abbreviation.operands;
        encodings.iter().zip(operands).for_each(|(&encoding, &value)| self.encode(encoding, value));
        operands.get(encodings.len()..).unwrap_or_default()
    }

    #[inline(always)]
    fn encode(&mut self, encoding: Encoding, value: u64) {
        match encoding {
            Encoding::Literal(_) => {}
            Encoding::Fixed(width) => self.fixed(value, width),
            Encoding::Vbr(width) => self.vbr(value, width),
            Encoding::Char6 => self.fixed(to_char6(value).unwrap_or(0), 6),
        }
    }
}
