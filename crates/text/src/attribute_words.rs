//! The words inside the arguments of attributes.

/// Words for bits, each before the words for its parts.
pub(crate) type Words = &'static [(&'static str, u64)];

pub(crate) const ALLOCATION_KINDS: Words =
    &[("alloc", 1), ("realloc", 2), ("free", 4), ("uninitialized", 8), ("zeroed", 16), ("aligned", 32)];

pub(crate) const CAPTURES: Words =
    &[("address", 3), ("address_is_null", 1), ("provenance", 12), ("read_provenance", 4)];

#[rustfmt::skip]
pub(crate) const FLOAT_CLASSES: Words = &[
    ("all", 0x3ff), ("nan", 3), ("snan", 1), ("qnan", 2), ("inf", 0x204), ("ninf", 4), ("pinf", 0x200),
    ("zero", 0x60), ("nzero", 0x20), ("pzero", 0x40), ("sub", 0x90), ("nsub", 0x10), ("psub", 0x80),
    ("norm", 0x108), ("nnorm", 8), ("pnorm", 0x100),
];

/// By number.
pub(crate) const MEMORY_ACCESSES: [&str; 4] = ["none", "read", "write", "readwrite"];

/// By number. `denormal_fpenv` packs four: for results and for inputs, of any type and then of `float`.
pub(crate) const DENORMAL_MODES: [&str; 4] = ["ieee", "preservesign", "positivezero", "dynamic"];

/// The words that together cover `bits`.
pub(crate) fn split(words: Words, mut bits: u64) -> impl Iterator<Item = &'static str> {
    words.iter().filter_map(move |&(word, mask)| {
        bits = Some(bits).filter(|bits| bits & mask == mask)? & !mask;
        Some(word)
    })
}
