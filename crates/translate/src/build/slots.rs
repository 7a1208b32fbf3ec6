//! Room on the stack for a value that passes through memory.

use llconv_ir::{Builder, Op, TypeId, Value};

/// How many of a function's newest slots are searched for one of the right type.
const SHARED_SLOTS: usize = 64;

/// For a value that is loaded before the next is stored, so that one slot serves many.
pub(crate) fn shared_slot(b: &mut Builder<'_>, ty: TypeId, space: u32) -> Value {
    let mut slots = b.prologue().iter().rev().take(SHARED_SLOTS).copied();
    let known = slots.find(|&id| matches!(b.body[id].op, Op::Alloca { allocated, .. } if allocated == ty));
    known.map_or_else(|| b.in_entry_block(|b| b.alloca(ty, None, space)), Value::from)
}
