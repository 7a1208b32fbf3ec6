//! `atomicrmw` operations that the target lacks.

use llconv_ir::{Edit, Feature, Op, Release, RmwOp};

use crate::build::atomic_loops::{exchange_loop, is_float};
use crate::{Context, Ops, Refusal};

pub(super) fn expand(cx: &mut Context<'_>) -> Result<(), Refusal> {
    // Older releases have intrinsics for the first operations.
    let (target, layout) = (cx.target.max(Release::V3_0), cx.layouts().data_layout);
    cx.rewrite(Ops::ATOMIC_RMW, |b, _, id| {
        let Op::AtomicRmw { op, access, elementwise } = b.body[id].op else { return Ok(Edit::Keep) };
        let on_vectors = op != RmwOp::Xchg && b.module.types.lanes(b.body[id].ty).is_some();
        let first_on_vectors = if is_float(op) { Release::V19 } else { Release::V23 };
        if target.has(op)
            && (!on_vectors || target >= first_on_vectors)
            && (!elementwise || target.has(Feature::ElementwiseAtomics))
        {
            return Ok(Edit::Keep);
        }
        let old = exchange_loop(b, &layout, id, op, access);
        Ok(b.replace(id, old))
    })
}
