//! The names of the operations of a `DIExpression`.

use llconv_ir::dwarf::{OPERATIONS, op};
use llconv_ir::expression::{self, argument_count};
use llconv_ir::{Release, Releases};

/// An operation's name, and the register number that ends it.
pub(crate) fn name(operation: u64, release: Release) -> Option<(&'static str, Option<u64>)> {
    let register = (op::reg..op::regx).contains(&operation).then(|| (operation - op::reg) % 32);
    Some((OPERATIONS.name(operation - register.unwrap_or(0), release)?, register))
}

/// The operation of that name, and the releases that understand it.
pub(crate) fn from_name(word: &[u8]) -> Option<(u64, Releases)> {
    OPERATIONS.number(word).filter(|found| !matches!(found.0, op::reg | op::breg)).or_else(|| {
        let (stem, digits) = word.split_at(word.iter().position(u8::is_ascii_digit)?);
        let register = str::from_utf8(digits).ok()?.parse::<u64>().ok().filter(|&register| register < 32)?;
        OPERATIONS
            .number(stem)
            .filter(|found| matches!(found.0, op::reg | op::breg))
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
            op::LLVM_fragment | op::bit_piece => end == elements.len(),
            op::stack_value => elements.get(end).is_none_or(|&next| next == op::LLVM_fragment),
            op::swap => elements.len() > 1,
            op::LLVM_entry_value | op::entry_value => matches!(before, [] | [op::LLVM_arg, 0]) && arguments == [1],
            _ => true,
        };
        in_place && arguments.len() == argument_count(operation, release) && name(operation, release).is_some()
    })
}
