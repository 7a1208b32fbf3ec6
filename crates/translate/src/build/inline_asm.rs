//! The constraints of inline assembly.

/// The constraints of inline assembly that take an argument, in order.
pub(crate) fn asm_operands(constraints: &[u8]) -> impl Iterator<Item = &[u8]> {
    let takes_argument = |constraint: &&[u8]| !matches!(constraint, [] | [b'~' | b'!', ..] | [b'=', ..]);
    constraints.split(|&byte| byte == b',').filter(move |part| takes_argument(part) || part.starts_with(b"=*"))
}
