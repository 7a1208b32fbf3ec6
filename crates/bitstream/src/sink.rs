//! Appends bits, least significant first.

use crate::Encoding;
use crate::abbreviation::to_char6;

/// The most bytes that one field takes: 64 bits in chunks of two.
pub(crate) const FIELD_BYTES: usize = 16;

/// The end of what is written.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct End {
    /// How many bytes are complete.
    pub(crate) len: usize,
    /// The fewer than 8 bits after those.
    pending: u64,
    pending_bits: u32,
}

impl End {
    pub(crate) fn at_byte(len: usize) -> End {
        End { len, ..End::default() }
    }

    pub(crate) fn bits_to_next_word(self) -> u32 {
        (32 - (self.len % 4) as u32 * 8 - self.pending_bits) % 32
    }
}

/// Writes into room that was made beforehand, which spares each field a branch that a processor cannot predict.
pub struct Sink<'a> {
    pub(crate) room: &'a mut [u8],
    pub(crate) end: End,
}

impl Sink<'_> {
    /// A value that the encoding holds.
    #[inline(always)]
    pub fn put(&mut self, encoding: Encoding, value: u64) {
        match encoding {
            Encoding::Vbr(6) => self.vbr6(value),
            Encoding::Vbr(width) => self.vbr(value, width),
            Encoding::Fixed(width) => self.fixed(value, width),
            Encoding::Char6 => self.fixed(to_char6(value).unwrap_or(0), 6),
            Encoding::Literal(_) => {}
        }
    }

    /// A value that fits in `width` bits, at most 56.
    #[inline(always)]
    pub(crate) fn fixed(&mut self, value: u64, width: u32) {
        let End { len, pending, pending_bits } = self.end;
        let (word, bits) = (pending | value << pending_bits, pending_bits + width);
        self.room[len..len + 8].copy_from_slice(&word.to_le_bytes());
        self.end = End { len: len + bits as usize / 8, pending: word >> (bits & 56), pending_bits: bits % 8 };
    }

    #[inline(always)]
    fn vbr(&mut self, mut value: u64, width: u32) {
        let more = 1 << (width - 1);
        while value >= more {
            self.fixed(value & (more - 1) | more, width);
            value >>= width - 1;
        }
        self.fixed(value, width);
    }

    /// Chunks of six bits, which most numbers have. Up to eight are spread out at once.
    #[inline(always)]
    fn vbr6(&mut self, value: u64) {
        /// By a number's highest bit, its width in chunks and the marks of all of those but the last.
        const SHAPES: [(u64, u32); 40] = {
            let (mut shapes, mut bit) = ([(0, 0); 40], 0);
            while bit < shapes.len() {
                let width = (bit as u32 / 5 + 1) * 6;
                shapes[bit] = (crate::VBR6_MARKS & ((1 << (width - 1)) - 1), width);
                bit += 1;
            }
            shapes
        };
        if value < 1 << 10 {
            let has_second = u32::from(value >= 1 << 5);
            return self.fixed((value + (value & 0x3e0)) | u64::from(has_second) << 5, 6 << has_second);
        }
        let Some(&(marks, width)) = SHAPES.get((value | 1).ilog2() as usize) else { return self.vbr(value, 6) };
        let fours = value & 0xf_ffff | (value >> 20) << 24;
        let pairs = fours & 0x3_ff00_03ff | (fours & 0xffc_000f_fc00) << 2;
        self.fixed((pairs + (pairs & 0x3e03_e03e_03e0)) | marks, width);
    }
}
