//! The types, orderings, scopes and alignments that older atomic instructions take.

use llconv_ir::{
    Builder, DataLayout, Edit, Feature, InstId, Op, Ordering, Release, RmwOp, SyncScope, Type, TypeId, Value,
};

use super::{FAILURE_ORDERING, MISALIGNED, ON_INTEGERS, SCOPE, value_type};
use crate::build::integers::{from_integer, integer_like, to_integer};
use crate::build::numbers::Numbers;
use crate::build::replacements::replace;
use crate::facts::atomics::AtomicFeature;
use crate::{Context, Log, Ops, Refusal};

pub(super) fn restrict(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let (target, layout) = (cx.target, cx.layouts().data_layout);
    cx.rewrite(Ops::ANY_ATOMIC, |b, log, id| {
        let ty = value_type(b, id);
        let int = integer_like(b, &layout, ty);
        let size = b.bits(int) / 8;
        restrict_access(&mut b.body[id].op, log, size.into(), target)?;
        if takes(&b.body[id].op, &b.module.types[ty], target) {
            return Ok(Edit::Keep);
        }
        log.applied(&ON_INTEGERS);
        let result = on_integers(b, &layout, id, ty);
        Ok(replace(b, log, id, result))
    })
}

fn restrict_access(op: &mut Op, log: &mut Log, size: u64, target: Release) -> Result<(), Refusal> {
    if let Op::CmpXchg { access, failure, .. } = op
        && FAILURE_ORDERING.covers(target)
    {
        let raised = match (access.ordering, *failure) {
            (_, Ordering::SeqCst) => Ordering::SeqCst,
            (Ordering::Monotonic, Ordering::Acquire) => Ordering::Acquire,
            (Ordering::Release, Ordering::Acquire) => Ordering::AcqRel,
            (success, _) => success,
        };
        if std::mem::replace(&mut access.ordering, raised) != raised {
            log.applied(&FAILURE_ORDERING);
        }
    }
    if let Op::CmpXchg { access, .. } | Op::AtomicRmw { access, .. } = op
        && !target.has(Feature::AlignedAtomics)
        && access.align.take().is_some_and(|align| align.bytes() < size)
    {
        return Err(MISALIGNED.refuse_here("an atomic operation that is aligned below its size"));
    }
    let scope = match op {
        Op::Fence { scope, .. } => Some(scope),
        _ => op.access_mut().map(|access| &mut access.scope),
    };
    let is_named = |scope: &&mut SyncScope| ![SyncScope::SINGLE_THREAD, SyncScope::SYSTEM].contains(scope);
    if let Some(scope) = scope.filter(is_named).filter(|_| !target.has(Feature::NamedSyncScopes)) {
        log.applied(&SCOPE);
        *scope = SyncScope::SYSTEM;
    }
    Ok(())
}

/// For `atomicrmw` this concerns `xchg`; other operations are loops by now where they must be.
fn takes(op: &Op, ty: &Type, target: Release) -> bool {
    target.has(match (op, ty) {
        (Op::Load(_) | Op::Store(_), Type::Vector { .. }) => AtomicFeature::VectorLoadsAndStores,
        (Op::Load(_) | Op::Store(_) | Op::CmpXchg { .. }, Type::Float(_) | Type::Pointer { .. }) => {
            AtomicFeature::FloatsAndPointers
        }
        (Op::AtomicRmw { op: RmwOp::Xchg, .. }, Type::Float(_)) => AtomicFeature::FloatExchange,
        (Op::AtomicRmw { op: RmwOp::Xchg, .. }, Type::Pointer { .. }) => AtomicFeature::PointerExchange,
        (Op::AtomicRmw { op: RmwOp::Xchg, .. }, Type::Vector { .. }) => AtomicFeature::IntegerVectorOperations,
        _ => return true,
    })
}

fn on_integers(b: &mut Builder<'_>, layout: &DataLayout, id: InstId, ty: TypeId) -> Value {
    let (op, result_type, int) = (b.body[id].op, b.body[id].ty, integer_like(b, layout, ty));
    let address = usize::from(matches!(op, Op::Store(_)));
    let mut operands = b.body.operands(id).to_vec();
    for (position, operand) in operands.iter_mut().enumerate() {
        *operand = if position == address { b.pointing_to(*operand, int) } else { to_integer(b, layout, *operand) };
    }
    match op {
        Op::Store(_) => b.emit(op, TypeId::VOID, &operands).into(),
        Op::CmpXchg { .. } if result_type != ty => {
            let pair_type = b.module.types_mut().tuple(&[int, TypeId::I1]);
            let pair = b.emit(op, pair_type, &operands).into();
            let (old, succeeded) = (b.extract_value(pair, 0), b.extract_value(pair, 1));
            let old = from_integer(b, layout, old, ty);
            b.build_aggregate(result_type, &[old, succeeded])
        }
        _ => {
            let old = b.emit(op, int, &operands).into();
            from_integer(b, layout, old, ty)
        }
    }
}
