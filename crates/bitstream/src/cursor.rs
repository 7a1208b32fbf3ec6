//! Reads bits, least significant first.

/// A position in a run of bytes. Past the end it reads zeros, so callers check [`Cursor::position`] afterwards.
#[derive(Clone, Copy, Debug)]
pub struct Cursor<'a> {
    bytes: &'a [u8],
    position: u64,
}

impl<'a> Cursor<'a> {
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
        let word = match self.bytes.get(start..start + 8) {
            Some(&[a, b, c, d, e, f, g, h]) => u64::from_le_bytes([a, b, c, d, e, f, g, h]),
            _ => last_word(self.bytes, start),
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

    #[inline]
    pub(crate) fn align_to_word(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }
}

#[cold]
fn last_word(bytes: &[u8], start: usize) -> u64 {
    bytes.get(start..).unwrap_or_default().iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}
