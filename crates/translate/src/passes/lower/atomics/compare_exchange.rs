//! From LLVM 3.5, `cmpxchg` also returns whether it succeeded.

use llconv_ir::{Edit, Feature, Op, Predicate};

use super::PAIR;
use crate::build::replacements::replace;
use crate::{Context, Ops, Refusal};

pub(super) fn to_values(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if !cx.lacks(Feature::CmpXchgPair) {
        return Ok(());
    }
    cx.rewrite(Ops::CMPXCHG, |b, log, id| {
        let (pair, operands) = (b.body[id].ty, b.body.operands(id).to_vec());
        let (Op::CmpXchg { access, .. }, Some(ty)) = (b.body[id].op, b.module.types.member(pair, 0)) else {
            return Ok(Edit::Keep);
        };
        let strong = Op::CmpXchg { access, failure: access.ordering.on_failure(), weak: false };
        let old = b.emit(strong, ty, &operands).into();
        let succeeded = b.cmp(Predicate::Eq, old, operands[1]);
        let result = b.build_aggregate(pair, &[old, succeeded]);
        log.applied(&PAIR);
        Ok(replace(b, log, id, result))
    })
}
