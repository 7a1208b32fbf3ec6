//! `atomicrmw` operations that the target lacks, as `cmpxchg` loops.

use llconv_ir::{Edit, Feature, Op, Releases, RmwOp};

use super::LOOP;
use crate::build::atomic_loops::{exchange_loop, is_float};
use crate::build::replacements::replace;
use crate::facts::atomics::AtomicFeature;
use crate::facts::back_ends::BackEnd;
use crate::{Context, Ops, Refusal};

pub(super) fn expand(cx: &mut Context<'_>, back_end: &BackEnd) -> Result<(), Refusal> {
    // Older releases have intrinsics for the first operations.
    let (target, layout) = (Releases::from(Feature::Atomics).nearest(cx.target), cx.layouts().data_layout);
    cx.rewrite(Ops::ATOMIC_RMW, |b, log, id| {
        let Op::AtomicRmw { op, access, elementwise } = b.body[id].op else { return Ok(Edit::Keep) };
        let (types, ty) = (&b.module.types, b.body[id].ty);
        let takes_type = match (types.lanes(ty), op) {
            (None, _) | (_, RmwOp::Xchg) => true,
            _ if is_float(op) => target.has(AtomicFeature::FloatVectorOperations),
            _ => target.has(AtomicFeature::IntegerVectorOperations),
        };
        // The back end's own loop would call this intrinsic.
        let compiles = match op {
            RmwOp::FMax | RmwOp::FMin => back_end.compiles(types, "maxnum", ty),
            RmwOp::FMaximum | RmwOp::FMinimum => back_end.compiles(types, "maximum", ty),
            RmwOp::UIncWrap | RmwOp::UDecWrap => back_end.compiles(types, "atomicrmw.wrap", ty),
            _ => true,
        };
        let is_narrow = types.number_bits(ty).is_some_and(|bits| bits < 32);
        let compiles = compiles && (!is_narrow || back_end.compiles(types, "atomic.narrow", ty));
        if target.has(op) && takes_type && compiles && (!elementwise || target.has(Feature::ElementwiseAtomics)) {
            return Ok(Edit::Keep);
        }
        log.applied(&LOOP);
        let old = exchange_loop(b, &layout, id, op, access);
        Ok(replace(b, log, id, old))
    })
}
