//! The elements of a `DIExpression`: operations, each followed by its arguments.

use crate::Release;

pub const DEREF: u64 = 0x06;
pub const CONSTU: u64 = 0x10;
pub const CONSTS: u64 = 0x11;
pub const SWAP: u64 = 0x16;
pub const AND: u64 = 0x1a;
pub const MINUS: u64 = 0x1c;
pub const PLUS: u64 = 0x22;
pub const PLUS_UCONST: u64 = 0x23;
pub const SHL: u64 = 0x24;
pub const SHRA: u64 = 0x26;
pub const REG0: u64 = 0x50;
pub const BREG0: u64 = 0x70;
pub const REGX: u64 = 0x90;
pub const BIT_PIECE: u64 = 0x9d;
pub const STACK_VALUE: u64 = 0x9f;
/// What LLVM 9 used for [`ENTRY_VALUE`].
pub const OLD_ENTRY_VALUE: u64 = 0xa3;
pub const FRAGMENT: u64 = 0x1000;
pub const CONVERT: u64 = 0x1001;
pub const ENTRY_VALUE: u64 = 0x1003;
pub const ARG: u64 = 0x1005;

pub fn argument_count(operation: u64, release: Release) -> usize {
    match operation {
        MINUS | PLUS => usize::from(release < Release::V5),
        CONSTU | CONSTS | PLUS_UCONST | BREG0..=REGX | 0x94 | OLD_ENTRY_VALUE | 0x1002 | ENTRY_VALUE | ARG => 1,
        0x92 | BIT_PIECE | FRAGMENT | CONVERT | 0x1006 | 0x1007 => 2,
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
