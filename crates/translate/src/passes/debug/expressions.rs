//! `DIExpression`: its operations by release, and the different form that it had up to LLVM 4.

use llconv_ir::Release::{self, *};
use llconv_ir::expression::{
    self, AND, BIT_PIECE, CONSTS, CONVERT, ENTRY_VALUE, FRAGMENT, MINUS, OLD_ENTRY_VALUE, PLUS, PLUS_UCONST, SHL, SHRA,
};
pub(super) use llconv_ir::expression::{ARG, CONSTU, DEREF, STACK_VALUE};

const UNSIGNED: u64 = 7;

/// The first release that has an operation as the newest means it.
fn first_release(operation: u64) -> Release {
    match operation {
        FRAGMENT => V3_7,
        DEREF | PLUS | MINUS | STACK_VALUE | 0x16 | 0x18 | CONSTU | PLUS_UCONST => V5,
        0x1e => V6,
        0x12 | 0x1a | 0x1b | 0x1d | 0x20 | 0x21 | 0x24..=0x27 | 0x30 => V7,
        0x94 | 0x1002 | OLD_ENTRY_VALUE | CONVERT => V9,
        0x50..=0x90 | 0x92 | ENTRY_VALUE => V10,
        0x97 => V11,
        0x14 | 0x1004 | CONSTS => V12,
        ARG => V13,
        0x29..=0x2e => V17,
        0x1006 | 0x1007 => V19,
        0x17 | 0x19 | 0x1f => V22,
        _ => Release::LATEST,
    }
}

/// Each operation with its arguments, as the newest release means them.
pub(super) fn operations(elements: &[u64]) -> impl Iterator<Item = &[u64]> {
    expression::operations(elements, Release::LATEST)
}

/// The computation, and the fragment that may end it.
pub(super) fn split_fragment(elements: &[u64]) -> (&[u64], &[u64]) {
    let fragment = operations(elements).last().filter(|operation| operation[0] == FRAGMENT);
    elements.split_at(elements.len() - fragment.map_or(0, <[u64]>::len))
}

/// An expression as the newest release means it.
pub(super) fn modernized(elements: &[u64], source: Release) -> Vec<u64> {
    let mut elements = elements.to_vec();
    if source == V9 && elements.first() == Some(&OLD_ENTRY_VALUE) {
        elements[0] = ENTRY_VALUE;
    }
    if source >= V5 {
        return elements;
    }
    let mut end = elements.len();
    if let [.., last @ (BIT_PIECE | FRAGMENT), _, _] = &mut elements[..] {
        (*last, end) = (FRAGMENT, end - 3);
    }
    // A leading `DW_OP_deref` applied after the rest.
    if elements.first() == Some(&DEREF) {
        elements[..end].rotate_left(1);
    }
    let (mut modern, mut rest) = (Vec::new(), &elements[..]);
    while let Some(&first) = rest.first() {
        let length = match first {
            CONSTU | PLUS | MINUS => 2,
            FRAGMENT => 3,
            _ => 1,
        };
        let operation;
        (operation, rest) = rest.split_at(length.min(rest.len()));
        match *operation {
            [PLUS, offset] => modern.extend([PLUS_UCONST, offset]),
            [MINUS, offset] => modern.extend([CONSTU, offset, MINUS]),
            _ => modern.extend(operation),
        }
    }
    modern
}

/// A pair of `DW_OP_LLVM_convert` truncates or extends an integer, which masks and shifts can do too.
fn without_conversions(mut elements: &[u64]) -> Vec<u64> {
    let mut plain = Vec::with_capacity(elements.len());
    while let Some(operation) = operations(elements).next() {
        let &[CONVERT, from @ 1..=64, encoding, CONVERT, to @ 1..=64, _, ref rest @ ..] = elements else {
            plain.extend(operation);
            elements = &elements[operation.len()..];
            continue;
        };
        let unused = 64 - from.min(to);
        match (rest.first(), encoding) {
            // A debugger reads no more than the variable's bytes.
            (Some(&STACK_VALUE), _) if to <= from && to % 8 == 0 => {}

            (_, UNSIGNED) => plain.extend([CONSTU, u64::MAX >> unused, AND]),
            _ => plain.extend([CONSTU, unused, SHL, CONSTU, unused, SHRA]),
        }
        elements = rest;
    }
    plain
}

/// A modern expression as `target` says it, if it can.
pub(super) fn for_target(elements: &[u64], target: Release) -> Option<Vec<u64>> {
    if target < V5 {
        let (computation, fragment) = split_fragment(elements);
        let mut old = match *computation {
            [] | [DEREF] => computation.to_vec(),
            [PLUS_UCONST, offset] => vec![PLUS, offset],
            [CONSTU, _, STACK_VALUE] if target == V4 => computation.to_vec(),
            _ => return None,
        };
        if let [_, offset, size] = *fragment {
            old.extend([if target == V4 { FRAGMENT } else { BIT_PIECE }, offset, size]);
        }
        return Some(old);
    }
    let elements = if target < V9 { &without_conversions(elements) } else { elements };
    let mut converted = Vec::with_capacity(elements.len());
    for operation in operations(elements) {
        match *operation {
            [CONSTS, number] if target < V12 => converted.extend([CONSTU, number]),
            [literal @ 0x30..=0x4f] if target < first_release(literal) => converted.extend([CONSTU, literal - 0x30]),
            _ if target < first_release(operation[0]) => return None,
            _ => converted.extend(operation),
        }
    }
    Some(converted)
}
