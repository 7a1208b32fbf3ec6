//! The elements of a `DIExpression`: operations, each followed by its arguments.

use crate::Release;
use crate::dwarf::op;

pub fn argument_count(operation: u64, release: Release) -> usize {
    match operation {
        op::minus | op::plus => usize::from(release < Release::V5),
        op::constu
        | op::consts
        | op::plus_uconst
        | op::breg..=op::regx
        | op::deref_size
        | op::entry_value
        | op::LLVM_tag_offset
        | op::LLVM_entry_value
        | op::LLVM_arg => 1,
        op::bregx
        | op::bit_piece
        | op::LLVM_fragment
        | op::LLVM_convert
        | op::LLVM_extract_bits_sext
        | op::LLVM_extract_bits_zext => 2,
        _ => 0,
    }
}

/// Each operation followed by its arguments, of which the last may have too few.
pub fn operations(mut elements: &[u64], release: Release) -> impl Iterator<Item = &[u64]> {
    std::iter::from_fn(move || {
        let length = 1 + argument_count(*elements.first()?, release);
        elements.split_off(..length.min(elements.len()))
    })
}
