//! Reads bits, least significant first.

/// A position in a run of bytes. Past the end it reads zeros, so callers check [`Cursor::position`] afterwards.
#[derive(Clone, Copy, Debug)]
pub struct Cursor<'a> {
    bytes: &'a [u8],
    position: u64,
}

impl<'a> Cursor<'a> {
    #[inline]
    pub fn new(bytes: &'a [u8], position: u64) -> Cursor<'a> {
        Cursor { bytes, position }
    }

    #[inline]
    pub fn position(&self) -> u64 {
        self.position
    }

    pub(crate) fn seek(&mut self, position: u64) {
        self.position = position;
    }

    pub(crate) fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// At least the next 57 bits.
    #[inline(always)]
    fn peek(&self) -> u64 {
        let start = (self.position / 8) as usize;
        let word = match self.bytes.get(start..start + 8).and_then(<[u8]>::first_chunk) {
            Some(&bytes) => u64::from_le_bytes(bytes),
            None => last_word(self.bytes, start),
        };
        word >> (self.position % 8)
    }

    /// A field of up to 32 bits.
    #[inline(always)]
    pub fn fixed(&mut self, width: u32) -> u64 {
        let value = self.peek() & ((1 << width) - 1);
        self.position += u64::from(width);
        value
    }

    /// A number in chunks of 2 to 32 bits, each with a top bit that says whether another follows.
    /// Bits beyond the 64th are lost.
    #[inline(always)]
    pub fn vbr(&mut self, width: u32) -> u64 {
        let more = 1 << (width - 1);
        let mut word = self.peek();
        let (mut value, mut shift, mut used) = (word & (more - 1), 0, width);
        while word & more != 0 {
            word >>= width;
            if used + width > 57 {
                self.position += u64::from(used);
                (word, used) = (self.peek(), 0);
            }
            shift = (shift + width - 1).min(64);
            value |= (word & (more - 1)).unbounded_shl(shift);
            used += width;
        }
        self.position += u64::from(used);
        value
    }

    /// Chunks of six bits, which most numbers have. Up to eight are joined without a branch on their count.
    #[inline(always)]
    pub fn vbr6(&mut self) -> u64 {
        let word = self.peek();
        let ends = !word & crate::VBR6_MARKS;
        if ends & 0xfff != 0 {
            let has_second = word >> 5 & 1;
            self.position += 6 << has_second;
            return word & 0x1f | word >> 1 & 0x3e0 & has_second.wrapping_neg();
        } else if ends == 0 {
            let value;
            (value, *self) = self.long_vbr6();
            return value;
        }
        self.position += u64::from(ends.trailing_zeros() + 1);
        join_chunks(word & (ends ^ (ends - 1)))
    }

    /// Fills `values` as [`Cursor::vbr6`] would. Two mostly fit in eight chunks, and are then joined at once.
    #[inline(always)]
    pub(crate) fn fill_vbr6(&mut self, values: &mut [u64]) {
        let (pairs, last) = values.as_chunks_mut();
        for pair in pairs {
            let word = self.peek();
            let first_ends = !word & crate::VBR6_MARKS;
            let second_ends = first_ends & first_ends.wrapping_sub(1);
            if second_ends == 0 {
                *pair = [self.vbr6(), self.vbr6()];
                continue;
            }
            self.position += u64::from(second_ends.trailing_zeros() + 1);
            let joined = join_chunks(word & (second_ends ^ (second_ends - 1)));
            // Five sixths of the first one's width.
            let split = ((first_ends.trailing_zeros() + 1) * 214) >> 8;
            *pair = [joined & ((1 << split) - 1), joined >> split];
        }
        last.iter_mut().for_each(|value| *value = self.vbr6());
    }

    /// By value, so that the caller's cursor can stay in registers.
    #[cold]
    fn long_vbr6(mut self) -> (u64, Self) {
        (self.vbr(6), self)
    }

    #[inline]
    pub(crate) fn align_to_word(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }
}

/// The five low bits of each of eight chunks of six.
#[inline(always)]
fn join_chunks(chunks: u64) -> u64 {
    let pairs = chunks & 0x01f0_1f01_f01f | chunks >> 1 & 0x3e03_e03e_03e0;
    let fours = pairs & 0x3_ff00_03ff | pairs >> 2 & 0xffc_000f_fc00;
    fours & 0xf_ffff | (fours >> 24) << 20
}

#[cold]
fn last_word(bytes: &[u8], start: usize) -> u64 {
    bytes.get(start..).unwrap_or_default().iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}
