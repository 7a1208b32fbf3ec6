//! Atomics on 8 and 16 bits, for back ends that have only whole words.

use llconv_ir::{Access, Align, BinaryOp, Edit, Op, Ordering, TypeId};

use super::{WITHIN_WORD, value_type};
use crate::build::atomic_loops::{exchange_within_word, word_around};
use crate::build::replacements::replace;
use crate::facts::back_ends::BackEnd;
use crate::{Context, Ops, Refusal};

pub(super) fn widen(cx: &mut Context<'_>, back_end: &BackEnd) -> Result<(), Refusal> {
    let groups = [("atomic.narrow", Ops::CMPXCHG), ("atomic.narrow.access", Ops::ATOMIC_LOAD_OR_STORE)];
    let failing = groups.into_iter().filter(|&(group, _)| !back_end.compiles(&cx.module.types, group, TypeId::I8));
    cx.rewrite(failing.fold(Ops::default(), |all, (_, ops)| all | ops), |b, log, id| {
        let ty = value_type(b, id);
        let Some(bits @ (8 | 16)) = b.module.types.number_bits(ty) else { return Ok(Edit::Keep) };
        let value = match b.body[id].op {
            Op::CmpXchg { .. } if b.body[id].ty != ty => exchange_within_word(b, id, bits),
            Op::Load(access) => {
                let (word, shift) = word_around(b, b.operand(id, 0));
                let whole = b.load(TypeId::I32, word, Access { align: Align::from_bytes(4), ..access });
                let (lowered, int) = (b.binary(BinaryOp::LShr, whole, shift), b.module.types_mut().int(bits));
                let own = b.resize(lowered, int, false);
                b.bitcast(own, ty)
            }
            // The instruction is that of a plain store.
            Op::Store(Access { ordering, scope, align, .. }) => {
                if ordering >= Ordering::Release {
                    b.emit(Op::Fence { ordering, scope }, TypeId::VOID, &[]);
                }
                b.store(b.operand(id, 0), b.operand(id, 1), Access { volatile: true, ..Access::plain(align) }).into()
            }
            _ => return Ok(Edit::Keep),
        };
        log.applied(&WITHIN_WORD);
        Ok(replace(b, log, id, value))
    })
}
