//! `DIExpression`: its operations by release, and the different form that it had up to LLVM 4.

use llconv_ir::Release::{self, *};

pub(super) const DEREF: u64 = 0x06;
pub(super) const CONSTU: u64 = 0x10;
const CONSTS: u64 = 0x11;
const AND: u64 = 0x1a;
const SHL: u64 = 0x24;
const SHRA: u64 = 0x26;
const CONVERT: u64 = 0x1001;
const UNSIGNED: u64 = 7;
const MINUS: u64 = 0x1c;
const PLUS: u64 = 0x22;
const PLUS_UCONST: u64 = 0x23;
const BIT_PIECE: u64 = 0x9d;
pub(super) const STACK_VALUE: u64 = 0x9f;
const OLD_ENTRY_VALUE: u64 = 0xa3;
const FRAGMENT: u64 = 0x1000;
const ENTRY_VALUE: u64 = 0x1003;
pub(super) const ARG: u64 = 0x1005;

/// How many arguments an operation takes from LLVM 5 on, and the first release that has it.
fn describe(operation: u64) -> (usize, Release) {
    match operation {
        FRAGMENT => (2, V3_7),
        DEREF | PLUS | MINUS | STACK_VALUE | 0x16 | 0x18 => (0, V5),
        CONSTU | PLUS_UCONST => (1, V5),
        0x1e => (0, V6),
        0x12 | 0x1a | 0x1b | 0x1d | 0x20 | 0x21 | 0x24..=0x27 | 0x30 => (0, V7),
        0x94 | 0x1002 | OLD_ENTRY_VALUE => (1, V9),
        CONVERT => (2, V9),
        0x50..=0x6f => (0, V10),
        0x70..=0x90 | ENTRY_VALUE => (1, V10),
        0x92 => (2, V10),
        0x97 => (0, V11),
        0x14 | 0x1004 => (0, V12),
        CONSTS => (1, V12),
        ARG => (1, V13),
        0x29..=0x2e => (0, V17),
        0x1006 | 0x1007 => (2, V19),
        0x17 | 0x19 | 0x1f => (0, V22),
        _ => (0, Release::LATEST),
    }
}

/// Each operation with its arguments.
pub(super) fn operations(mut elements: &[u64]) -> impl Iterator<Item = &[u64]> {
    std::iter::from_fn(move || {
        let operation;
        (operation, elements) = elements.split_at((1 + describe(*elements.first()?).0).min(elements.len()));
        Some(operation)
    })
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
            [literal @ 0x30..=0x4f] if target < describe(literal).1 => converted.extend([CONSTU, literal - 0x30]),
            _ if target < describe(operation[0]).1 => return None,
            _ => converted.extend(operation),
        }
    }
    Some(converted)
}
