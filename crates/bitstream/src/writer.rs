//! Writes blocks and records.

use std::mem;

use crate::abbreviation::Tail;
use crate::sink::{End, FIELD_BYTES, Sink};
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
    /// Where the block's contents start, just after its length: in which piece, and where in that.
    start: (usize, usize),
}

#[derive(Debug)]
pub struct Writer {
    /// What precedes `bytes`, in whole words.
    pieces: Vec<Vec<u8>>,
    /// What is written, and room for more.
    bytes: Vec<u8>,
    end: End,
    scope: Scope,
    outer: Vec<Scope>,
}

/// How many operands of an array get their room at once.
const BATCH: usize = 256;

impl Writer {
    /// The top level of a stream that starts with `magic`.
    pub fn new(magic: [u8; 4]) -> Writer {
        let mut writer = Writer::detached(2);
        writer.append(&magic);
        writer
    }

    /// Blocks within one of this abbreviation width, to be given to [`Writer::splice`] later.
    pub fn detached(width: u32) -> Writer {
        let scope = Scope { width, next_id: FIRST_ABBREVIATION, start: (0, 0) };
        Writer { pieces: Vec::new(), bytes: Vec::new(), end: End::default(), scope, outer: Vec::new() }
    }

    /// Everything written, padded to a whole word.
    pub fn finish(self) -> Vec<u8> {
        <[Vec<u8>; 1]>::try_from(self.finish_in_pieces()).map_or_else(|pieces| pieces.concat(), |[only]| only)
    }

    /// As [`Writer::finish`], without copying what was spliced.
    pub fn finish_in_pieces(mut self) -> Vec<Vec<u8>> {
        self.align_to_word();
        self.end_piece();
        self.pieces
    }

    /// The whole bytes so far. The lengths of open blocks are still zero.
    pub fn written(&self) -> impl Iterator<Item = &[u8]> {
        self.pieces.iter().map(Vec::as_slice).chain([&self.bytes[..self.end.len]])
    }

    fn end_piece(&mut self) {
        self.bytes.truncate(mem::take(&mut self.end).len);
        self.pieces.push(mem::take(&mut self.bytes));
    }

    /// Lets `write` add up to `fields` fields.
    #[inline(always)]
    fn with_room<T>(&mut self, fields: usize, write: impl FnOnce(&mut Sink<'_>) -> T) -> T {
        let needed = self.end.len + (fields + 1) * FIELD_BYTES;
        if self.bytes.len() < needed {
            self.grow(needed);
        }
        let mut sink = Sink { room: &mut self.bytes, end: self.end };
        let result = write(&mut sink);
        self.end = sink.end;
        result
    }

    #[cold]
    fn grow(&mut self, needed: usize) {
        self.bytes.resize(needed + 1024, 0);
    }

    /// A value that fits in `width` bits, at most 32.
    pub fn fixed(&mut self, value: u64, width: u32) {
        self.with_room(1, |sink| sink.fixed(value, width));
    }

    pub fn vbr(&mut self, value: u64, width: u32) {
        self.with_room(1, |sink| sink.put(Encoding::Vbr(width), value));
    }

    fn align_to_word(&mut self) {
        self.fixed(0, self.end.bits_to_next_word());
    }

    /// Adds bytes after a whole word.
    fn append(&mut self, bytes: &[u8]) {
        self.bytes.truncate(self.end.len);
        self.bytes.extend_from_slice(bytes);
        self.end = End::at_byte(self.bytes.len());
    }

    /// Opens a block. `inherited` is what the block info defined for its kind.
    pub fn enter(&mut self, id: u64, width: u32, inherited: &[Defined]) {
        let outer_width = self.scope.width;
        self.with_room(4, |sink| {
            sink.fixed(ENTER_BLOCK, outer_width);
            sink.put(Encoding::Vbr(8), id);
            sink.put(Encoding::Vbr(4), width.into());
            sink.fixed(0, sink.end.bits_to_next_word());
            sink.fixed(0, 32);
        });
        self.outer.push(self.scope);
        let start = (self.pieces.len(), self.end.len);
        self.scope = Scope { width, next_id: FIRST_ABBREVIATION + inherited.len() as u64, start };
    }

    /// Ends a block, and says how many bytes it holds.
    pub fn exit(&mut self) -> usize {
        let Some(outer) = self.outer.pop() else { return 0 };
        self.fixed(END_BLOCK, self.scope.width);
        self.align_to_word();
        let (piece, start) = mem::replace(&mut self.scope, outer).start;
        let len = self.pieces[piece..].iter().map(Vec::len).sum::<usize>() + self.end.len - start;
        let holder = self.pieces.get_mut(piece).unwrap_or(&mut self.bytes);
        holder[start - 4..start].copy_from_slice(&((len / 4) as u32).to_le_bytes());
        len
    }

    /// Adds blocks that were written detached. The first must have this id and abbreviation width.
    pub fn splice(&mut self, id: u64, width: u32, blocks: Vec<u8>) {
        if self.end.bits_to_next_word() == 0 {
            self.end_piece();
            self.pieces.push(blocks);
        } else if let Some(from_length) = blocks.get(4..) {
            // The word that opens the first block has to move.
            self.fixed(ENTER_BLOCK, self.scope.width);
            self.vbr(id, 8);
            self.vbr(width.into(), 4);
            self.align_to_word();
            self.append(from_length);
        }
    }

    /// Defines an abbreviation for the rest of this block.
    pub fn define(&mut self, abbreviation: Abbreviation) -> Defined {
        self.fixed(DEFINE_ABBREVIATION, self.scope.width);
        let tail_count = match abbreviation.tail {
            Tail::None | Tail::Unusable => 0,
            Tail::Blob => 1,
            Tail::Array(_) => 2,
        };
        self.vbr(1 + abbreviation.operands.len() as u64 + tail_count, 5);
        for &encoding in [abbreviation.code].iter().chain(&abbreviation.operands) {
            self.describe(encoding);
        }
        match abbreviation.tail {
            Tail::None | Tail::Unusable => {}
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

    pub fn record(&mut self, code: u64, operands: &[u64]) {
        self.record_as(UNABBREVIATED, 1, |sink| sink.put(Encoding::Vbr(6), code), Some(operands));
    }

    /// Writes a record with the abbreviation `id`: `singles` puts that many operands, and an array of `Vbr(6)` may
    /// follow. This is the quickest way, where the encodings are constant.
    #[inline(always)]
    pub fn record_as(&mut self, id: u64, count: usize, singles: impl FnOnce(&mut Sink<'_>), array: Option<&[u64]>) {
        let width = self.scope.width;
        let (first, rest) = array.map_or((&[][..], &[][..]), |values| values.split_at(values.len().min(BATCH)));
        self.with_room(
            count + 2 + first.len(),
            #[inline(always)]
            |sink| {
                sink.fixed(id, width);
                singles(sink);
                if let Some(values) = array {
                    sink.put(Encoding::Vbr(6), values.len() as u64);
                    for &value in first {
                        sink.put(Encoding::Vbr(6), value);
                    }
                }
            },
        );
        if !rest.is_empty() {
            self.elements(Encoding::Vbr(6), rest);
        }
    }

    /// Writes a record with the first of `choices` that can hold it, or else unabbreviated.
    pub fn record_with(&mut self, choices: &[Defined], code: u64, operands: &[u64]) {
        llconv_limits::tick();
        for choice in choices {
            let Abbreviation { operands: singles, tail, .. } = &choice.abbreviation;
            match (*tail, operands.get(singles.len()..)) {
                (Tail::None, Some([])) if self.singles(choice, code, operands) => return,
                (Tail::Array(element), Some(rest))
                    if rest.iter().all(|&value| element.holds(value)) && self.singles(choice, code, operands) =>
                {
                    self.vbr(rest.len() as u64, 6);
                    return self.elements(element, rest);
                }
                _ => {}
            }
        }
        self.record(code, operands);
    }

    /// Writes a record whose abbreviation holds it, and ends in a blob.
    pub fn blob(&mut self, defined: &Defined, code: u64, operands: &[u64], blob: &[u8]) {
        self.singles(defined, code, operands);
        self.vbr(blob.len() as u64, 6);
        self.align_to_word();
        self.append(blob);
        self.align_to_word();
    }

    /// Writes what precedes an abbreviation's tail. If it cannot hold that, it writes nothing and returns false.
    #[inline(always)]
    fn singles(&mut self, defined: &Defined, code: u64, operands: &[u64]) -> bool {
        let (abbreviation, width, start) = (&defined.abbreviation, self.scope.width, self.end);
        self.with_room(2 + abbreviation.operands.len(), |sink| {
            sink.fixed(defined.id, width);
            sink.put(abbreviation.code, code);
            let mut holds = abbreviation.code.holds(code);
            for (&encoding, &value) in abbreviation.operands.iter().zip(operands) {
                sink.put(encoding, value);
                holds &= encoding.holds(value);
            }
            if !holds {
                sink.end = start;
            }
            holds
        })
    }

    fn elements(&mut self, element: Encoding, values: &[u64]) {
        for batch in values.chunks(BATCH) {
            self.with_room(batch.len(), |sink| {
                for &value in batch {
                    sink.put(element, value);
                }
            });
        }
    }
}
