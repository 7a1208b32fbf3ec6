//! `DIExpression`: its operations by release, and the different form that it had up to LLVM 4.

use llconv_ir::dwarf::{encoding, op};
use llconv_ir::{Release, expression};

use crate::facts::debug_info::{DebugInfo, has_operation};

/// Each operation with its arguments, as the newest release means them.
pub(super) fn operations(elements: &[u64]) -> impl Iterator<Item = &[u64]> {
    expression::operations(elements, Release::LATEST)
}

/// The computation, and the fragment that may end it.
pub(super) fn split_fragment(elements: &[u64]) -> (&[u64], &[u64]) {
    let fragment = operations(elements).last().filter(|operation| operation[0] == op::LLVM_fragment);
    elements.split_at(elements.len() - fragment.map_or(0, <[u64]>::len))
}

/// An expression as the newest release means it.
pub(super) fn modernized(elements: &[u64], source: Release) -> Vec<u64> {
    let mut elements = elements.to_vec();
    if elements.first() == Some(&op::entry_value) {
        elements[0] = op::LLVM_entry_value;
    }
    if source.has(DebugInfo::StackExpressions) {
        return elements;
    }
    let mut end = elements.len();
    if let [.., last @ (op::bit_piece | op::LLVM_fragment), _, _] = &mut elements[..] {
        (*last, end) = (op::LLVM_fragment, end - 3);
    }
    // A leading `DW_OP_deref` applied after the rest.
    if elements.first() == Some(&op::deref) {
        elements[..end].rotate_left(1);
    }
    let (mut modern, mut rest) = (Vec::new(), &elements[..]);
    while let Some(&first) = rest.first() {
        let length = match first {
            op::constu | op::plus | op::minus => 2,
            op::LLVM_fragment => 3,
            _ => 1,
        };
        let operation;
        (operation, rest) = rest.split_at(length.min(rest.len()));
        match *operation {
            [op::plus, offset] => modern.extend([op::plus_uconst, offset]),
            [op::minus, offset] => modern.extend([op::constu, offset, op::minus]),
            _ => modern.extend(operation),
        }
    }
    modern
}

/// A pair of `DW_OP_LLVM_convert` truncates or extends an integer, which masks and shifts can do too.
fn without_conversions(mut elements: &[u64]) -> Vec<u64> {
    let mut plain = Vec::with_capacity(elements.len());
    while let Some(operation) = operations(elements).next() {
        let &[op::LLVM_convert, from @ 1..=64, signedness, op::LLVM_convert, to @ 1..=64, _, ref rest @ ..] = elements
        else {
            plain.extend(operation);
            elements = &elements[operation.len()..];
            continue;
        };
        let unused = 64 - from.min(to);
        match (rest.first(), signedness) {
            // A debugger reads no more than the variable's bytes.
            (Some(&op::stack_value), _) if to <= from && to % 8 == 0 => {}

            (_, encoding::unsigned) => plain.extend([op::constu, u64::MAX >> unused, op::and]),
            _ => plain.extend([op::constu, unused, op::shl, op::constu, unused, op::shra]),
        }
        elements = rest;
    }
    plain
}

/// A modern expression as `target` says it, if it can.
pub(super) fn for_target(elements: &[u64], target: Release) -> Option<Vec<u64>> {
    if !target.has(DebugInfo::StackExpressions) {
        let (computation, fragment) = split_fragment(elements);
        let mut old = match *computation {
            [] | [op::deref] => computation.to_vec(),
            [op::plus_uconst, offset] => vec![op::plus, offset],
            [op::constu, _, op::stack_value] if has_operation(target, op::stack_value) => computation.to_vec(),
            _ => return None,
        };
        if let [_, offset, size] = *fragment {
            old.extend([
                if has_operation(target, op::LLVM_fragment) { op::LLVM_fragment } else { op::bit_piece },
                offset,
                size,
            ]);
        }
        return Some(old);
    }
    let elements = if has_operation(target, op::LLVM_convert) { elements } else { &without_conversions(elements) };
    let mut converted = Vec::with_capacity(elements.len());
    for operation in operations(elements) {
        match *operation {
            [op::consts, number] if !has_operation(target, op::consts) => converted.extend([op::constu, number]),
            [literal @ op::lit0..op::reg] if !has_operation(target, literal) => {
                converted.extend([op::constu, literal - op::lit0])
            }
            _ if !has_operation(target, operation[0]) => return None,
            _ => converted.extend(operation),
        }
    }
    Some(converted)
}
