//! From LLVM 3.5, `cmpxchg` also returns whether it succeeded.

use llconv_ir::{Edit, Feature, Op, Predicate, Release, TypeId};

use crate::{Context, Ops, Refusal};

pub(super) fn to_pairs(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if cx.lacks(Feature::CmpXchgPair) || cx.source > Release::V3_5 {
        return Ok(());
    }
    cx.rewrite(Ops::CMPXCHG, |b, _, id| {
        let ty = b.body[id].ty;
        if b.module.types.struct_body(ty).is_some() {
            return Ok(Edit::Keep);
        }
        let (pair, operands) = (b.module.types.tuple(&[ty, TypeId::I1]), b.body.operands(id).to_vec());
        let exchange = b.emit(b.body[id].op, pair, &operands);
        b.body[id].op = Op::ExtractValue;
        b.body.set_operands(id, &[exchange.into(), llconv_ir::Value::index(0).unwrap_or(llconv_ir::Value::ABSENT)]);
        Ok(Edit::Keep)
    })
}

pub(super) fn to_values(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if !cx.lacks(Feature::CmpXchgPair) {
        return Ok(());
    }
    cx.rewrite(Ops::CMPXCHG, |b, _, id| {
        let (pair, operands) = (b.body[id].ty, b.body.operands(id).to_vec());
        let (Op::CmpXchg { access, .. }, Some(ty)) = (b.body[id].op, b.module.types.member(pair, 0)) else {
            return Ok(Edit::Keep);
        };
        let strong = Op::CmpXchg { access, failure: access.ordering.on_failure(), weak: false };
        let old = b.emit(strong, ty, &operands).into();
        let succeeded = b.cmp(Predicate::Eq, old, operands[1]);
        let result = b.build_aggregate(pair, &[old, succeeded]);
        Ok(b.replace(id, result))
    })
}
