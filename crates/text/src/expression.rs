//! The operations of a `DIExpression`.

use llconv_ir::{Release, Releases};

use crate::dwarf::OPERATIONS;

pub(crate) const CONSTS: u64 = 0x11;
const REG0: u64 = 0x50;
const BREG0: u64 = 0x70;
const REGX: u64 = 0x90;
const BIT_PIECE: u64 = 0x9d;
const STACK_VALUE: u64 = 0x9f;
const OLD_ENTRY_VALUE: u64 = 0xa3;
const FRAGMENT: u64 = 0x1000;
pub(crate) const CONVERT: u64 = 0x1001;
const ENTRY_VALUE: u64 = 0x1003;
const ARG: u64 = 0x1005;
const SWAP: u64 = 0x16;

/// An operation's name, and the register number that ends it.
pub(crate) fn name(operation: u64, release: Release) -> Option<(&'static str, Option<u64>)> {
    let register = (REG0..REGX).contains(&operation).then(|| (operation - REG0) % 32);
    Some((OPERATIONS.name(operation - register.unwrap_or(0), release)?, register))
}

/// The operation of that name, and the releases that understand it.
pub(crate) fn from_name(word: &[u8]) -> Option<(u64, Releases)> {
    OPERATIONS.number(word).filter(|found| !matches!(found.0, REG0 | BREG0)).or_else(|| {
        let (stem, digits) = word.split_at(word.iter().position(u8::is_ascii_digit)?);
        let register = str::from_utf8(digits).ok()?.parse::<u64>().ok().filter(|&register| register < 32)?;
        OPERATIONS
            .number(stem)
            .filter(|found| matches!(found.0, REG0 | BREG0))
            .map(|found| (found.0 + register, found.1))
    })
}

fn argument_count(operation: u64, release: Release) -> usize {
    match operation {
        0x1c | 0x22 => usize::from(release < Release::V5),
        0x10 | CONSTS | 0x23 | BREG0..=REGX | 0x94 | OLD_ENTRY_VALUE | 0x1002 | ENTRY_VALUE | ARG => 1,
        0x92 | BIT_PIECE | FRAGMENT | CONVERT | 0x1006 | 0x1007 => 2,
        _ => 0,
    }
}

/// Each operation with its arguments, of which the last may have too few.
pub(crate) fn operations(mut elements: &[u64], release: Release) -> impl Iterator<Item = (u64, &[u64])> {
    std::iter::from_fn(move || {
        let (&operation, rest) = elements.split_first()?;
        let arguments;
        (arguments, elements) = rest.split_at(argument_count(operation, release).min(rest.len()));
        Some((operation, arguments))
    })
}

/// Whether `release` understands the expression, and so prints names rather than numbers.
pub(crate) fn is_valid(elements: &[u64], release: Release) -> bool {
    let mut end = 0;
    operations(elements, release).all(|(operation, arguments)| {
        let before = &elements[..end];
        end += 1 + arguments.len();
        let in_place = match operation {
            FRAGMENT | BIT_PIECE => end == elements.len(),
            STACK_VALUE => elements.get(end).is_none_or(|&next| next == FRAGMENT),
            SWAP => elements.len() > 1,
            ENTRY_VALUE | OLD_ENTRY_VALUE => matches!(before, [] | [ARG, 0]) && arguments == [1],
            _ => true,
        };
        in_place && arguments.len() == argument_count(operation, release) && name(operation, release).is_some()
    })
}
