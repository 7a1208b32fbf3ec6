//! Abbreviations: layouts that a stream defines for its own records.

pub(crate) const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

/// The six bits of a character, if it has them.
#[inline]
pub(crate) fn to_char6(value: u64) -> Option<u64> {
    match u8::try_from(value).ok()? {
        letter @ b'a'..=b'z' => Some(letter - b'a'),
        letter @ b'A'..=b'Z' => Some(letter - b'A' + 26),
        digit @ b'0'..=b'9' => Some(digit - b'0' + 52),
        b'.' => Some(62),
        b'_' => Some(63),
        _ => None,
    }
    .map(u64::from)
}

/// How one operand is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Literal(u64),
    /// 1 to 32 bits.
    Fixed(u32),
    /// Chunks of 2 to 32 bits.
    Vbr(u32),
    Char6,
}

impl Encoding {
    #[inline(always)]
    pub fn holds(self, value: u64) -> bool {
        match self {
            Encoding::Literal(literal) => value == literal,
            Encoding::Fixed(width) => value >> width == 0,
            Encoding::Vbr(_) => true,
            Encoding::Char6 => to_char6(value).is_some(),
        }
    }
}

/// What follows an abbreviation's single operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tail {
    None,
    Array(Encoding),
    Blob,
    /// The layout is one that no record can have. LLVM objects only once a record uses it, and Zig defines one.
    Unusable,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Abbreviation {
    pub(crate) code: Encoding,
    pub(crate) operands: Vec<Encoding>,
    pub(crate) tail: Tail,
}

impl Abbreviation {
    pub fn new(code: u64, operands: &[Encoding]) -> Abbreviation {
        Abbreviation { code: Encoding::Literal(code), operands: operands.to_vec(), tail: Tail::None }
    }

    pub fn with_array(self, element: Encoding) -> Abbreviation {
        Abbreviation { tail: Tail::Array(element), ..self }
    }

    pub fn with_blob(self) -> Abbreviation {
        Abbreviation { tail: Tail::Blob, ..self }
    }
}
