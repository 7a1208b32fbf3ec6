//! Writes blocks and records.

use crate::abbreviation::{Tail, to_char6};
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
    /// Where the block's contents start, just after its length.
    start: usize,
}

#[derive(Debug)]
pub struct Writer {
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
        let mut writer = Writer::detached(2, &[]);
        writer.append(&magic);
        writer
    }

    /// The contents of blocks of one kind, each to be given to [`Writer::splice`] later.
    /// `inherited` is what the block info defined for that kind.
    pub fn detached(width: u32, inherited: &[Defined]) -> Writer {
        let scope = Scope { width, next_id: FIRST_ABBREVIATION + inherited.len() as u64, start: 0 };
        Writer { bytes: Vec::new(), end: End::default(), scope, outer: Vec::new() }
    }

    /// Everything written, padded to a whole word.
    pub fn finish(mut self) -> Vec<u8> {
        self.align_to_word();
        self.bytes.truncate(self.end.len);
        self.bytes
    }

    /// Ends a detached block, and says at which byte. The next one starts there.
    pub fn end_block(&mut self) -> usize {
        self.fixed(END_BLOCK, self.scope.width);
        self.align_to_word();
        self.end.len
    }

    /// Prepares for about this many more bytes.
    pub fn reserve(&mut self, additional: usize) {
        self.bytes.reserve(additional);
    }

    /// Lets `write` add up to `fields` fields.
    #[inline(always)]
    fn with_room<T>(&mut self, fields: usize, write: impl FnOnce(&mut Sink<'_>) -> T) -> T {
        let needed = self.end.len + (fields + 1) * FIELD_BYTES;
        if self.bytes.len() < needed {
            self.bytes.resize(needed + BATCH, 0);
        }
        let mut sink = Sink { room: &mut self.bytes, end: self.end };
        let result = write(&mut sink);
        self.end = sink.end;
        result
    }

    /// A value that fits in `width` bits, at most 32.
    pub fn fixed(&mut self, value: u64, width: u32) {
        self.with_room(1, |sink| sink.fixed(value, width));
    }

    pub fn vbr(&mut self, value: u64, width: u32) {
        self.with_room(1, |sink| encode(sink, Encoding::Vbr(width), value));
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

    fn block_header(&mut self, id: u64, width: u32, words: usize) {
        self.fixed(ENTER_BLOCK, self.scope.width);
        self.vbr(id, 8);
        self.vbr(width.into(), 4);
        self.align_to_word();
        self.fixed((words as u32).into(), 32);
    }

    /// Opens a block. `inherited` is what the block info defined for its kind.
    pub fn enter(&mut self, id: u64, width: u32, inherited: &[Defined]) {
        self.block_header(id, width, 0);
        self.outer.push(self.scope);
        self.scope = Scope { width, next_id: FIRST_ABBREVIATION + inherited.len() as u64, start: self.end.len };
    }

    pub fn exit(&mut self) {
        let Some(outer) = self.outer.pop() else { return };
        let (start, words) = (self.scope.start, ((self.end_block() - self.scope.start) / 4) as u32);
        self.bytes[start - 4..start].copy_from_slice(&words.to_le_bytes());
        self.scope = outer;
    }

    /// Adds a block that was written detached.
    pub fn splice(&mut self, id: u64, width: u32, contents: &[u8]) {
        self.block_header(id, width, contents.len() / 4);
        self.append(contents);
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

    pub fn record(&mut self, code: u64, operands: &[u64]) {
        self.record_as(UNABBREVIATED, [(Encoding::Vbr(6), code)], Some(operands));
    }

    /// Writes a record with the abbreviation `id`, which has these single operands and perhaps an array of `Vbr(6)`.
    /// If that cannot hold them, it writes nothing and returns false. With constant encodings this is quickest.
    #[inline(always)]
    pub fn record_as<const N: usize>(&mut self, id: u64, singles: [(Encoding, u64); N], array: Option<&[u64]>) -> bool {
        if !singles.iter().all(|&(encoding, value)| encoding.holds(value)) {
            return false;
        }
        let width = self.scope.width;
        let (first, rest) = array.map_or((&[][..], &[][..]), |values| values.split_at(values.len().min(BATCH)));
        self.with_room(
            N + 2 + first.len(),
            #[inline(always)]
            |sink| {
                sink.fixed(id, width);
                for (encoding, value) in singles {
                    encode(sink, encoding, value);
                }
                array.into_iter().for_each(|values| sink.vbr6(values.len() as u64));
                first.iter().for_each(|&value| sink.vbr6(value));
            },
        );
        if !rest.is_empty() {
            self.elements(Encoding::Vbr(6), rest);
        }
        true
    }

    /// Writes a record with the first of `choices` that can hold it, or else unabbreviated.
    pub fn record_with(&mut self, choices: &[Defined], code: u64, operands: &[u64]) {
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
            let mut holds = encode(sink, abbreviation.code, code);
            for (&encoding, &value) in abbreviation.operands.iter().zip(operands) {
                holds &= encode(sink, encoding, value);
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
                    encode(sink, element, value);
                }
            });
        }
    }
}

/// Says whether the encoding holds the value. If not, what it wrote is of no use.
#[inline(always)]
fn encode(sink: &mut Sink<'_>, encoding: Encoding, value: u64) -> bool {
    match encoding {
        Encoding::Vbr(6) => sink.vbr6(value),
        Encoding::Vbr(width) => sink.vbr(value, width),
        Encoding::Fixed(width) => sink.fixed(value, width),
        Encoding::Char6 => sink.fixed(to_char6(value).unwrap_or(0), 6),
        Encoding::Literal(_) => {}
    }
    encoding.holds(value)
}
