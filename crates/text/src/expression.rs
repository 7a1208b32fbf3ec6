//! The names of the operations of a `DIExpression`.

use llconv_ir::expression::{
    self, ARG, BIT_PIECE, BREG0, ENTRY_VALUE, FRAGMENT, OLD_ENTRY_VALUE, REG0, REGX, STACK_VALUE, SWAP, argument_count,
};
pub(crate) use llconv_ir::expression::{CONSTS, CONVERT};
use llconv_ir::{Release, Releases};

use crate::dwarf::OPERATIONS;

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

/// Each operation with its arguments, of which the last may have too few.
pub(crate) fn operations(elements: &[u64], release: Release) -> impl Iterator<Item = (u64, &[u64])> {
    expression::operations(elements, release).map(|operation| (operation[0], &operation[1..]))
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
