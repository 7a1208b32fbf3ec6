//! Where only the sign of a `bfloat`'s bits is needed, some back ends for x86 take it for zero.

use llconv_ir::BinaryOp::{AShr, And, LShr};
use llconv_ir::{Access, Body, CastOp, Edit, FloatKind, InstId, Module, Op, Type, Value};

use crate::build::slots::shared_slot;
use crate::facts::back_ends::BackEndFeature;
use crate::{Context, Ops, Pass, Refusal, rules};

rules! {
    HIDDEN: Rewritten "bfloat-sign" [V15..=V22] case "bfloat_sign",
        "a mask, shift or comparison of a `bfloat`'s bits, on x86", "They go through the stack, or the sign may be lost.";
}

pub(crate) const PASS: Pass = Pass { name: "lower/bfloat-sign", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let Some(bfloat) = cx.module.types.find(&Type::Float(FloatKind::BFloat)) else { return Ok(()) };
    if cx.source == cx.target || cx.lacks(BackEndFeature::X86LosesBFloatSign) || !cx.triple().is_x86() {
        return Ok(());
    }
    let is_bits = |module: &Module, body: &Body, value: Value| {
        let cast = value.as_inst().filter(|&id| body[id].op == Op::Cast(CastOp::BitCast));
        cast.map(|id| module.type_in(body, body.operands(id)[0])).is_some_and(|ty| {
            module.types.scalar(ty) == bfloat && module.types.lanes(ty).is_none_or(|lanes| lanes.count == 1)
        })
    };
    let is_wanted = |module: &Module, body: &Body, id: InstId| {
        matches!(body[id].op, Op::Binary(And | LShr | AShr) | Op::Cmp(_))
            && body.operands(id).iter().any(|&operand| is_bits(module, body, operand))
    };
    cx.rewrite_where(Ops::BINARY | Ops::CMP, is_wanted, |b, log, id| {
        log.applied(&HIDDEN);
        for position in 0..2 {
            let bits = b.operand(id, position);
            if is_bits(b.module, b.body, bits) {
                let (ty, access) = (b.type_of(bits), Access { volatile: true, ..Access::plain(None) });
                let slot = shared_slot(b, ty, 0);
                b.store(bits, slot, access);
                b.body.operands_mut(id)[position] = b.load(ty, slot, access);
            }
        }
        Ok(Edit::Keep)
    })
}
