//! The types, orderings, scopes and alignments that older atomic instructions take.

use llconv_ir::{
    Access, Builder, DataLayout, Edit, Feature, InstId, Op, Ordering, Release, RmwOp, SyncScope, Type, TypeId,
};

use crate::build::integers::{from_integer, integer_like, to_integer};
use crate::{Context, Ops, Refusal};

pub(super) fn restrict(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if cx.source <= cx.target {
        return Ok(());
    }
    let (target, layout) = (cx.target, cx.layouts().data_layout);
    cx.rewrite(Ops::ANY_ATOMIC, |b, _, id| {
        let ty = match b.body[id].op {
            Op::Store(_) => b.type_of(b.operand(id, 0)),
            Op::CmpXchg { .. } => b.type_of(b.operand(id, 1)),
            _ => b.body[id].ty,
        };
        let int = integer_like(b, &layout, ty);
        let size = b.module.types.int_bits(int).unwrap_or(8) / 8;
        restrict_access(&mut b.body[id].op, size.into(), target)?;
        Ok(match takes(&b.body[id].op, &b.module.types[ty], target) {
            true => Edit::Keep,
            false => on_integers(b, &layout, id, ty),
        })
    })
}

fn restrict_access(op: &mut Op, size: u64, target: Release) -> Result<(), Refusal> {
    if let Op::CmpXchg { access, failure, .. } = op
        && target < Release::V13
    {
        access.ordering = match (access.ordering, *failure) {
            (_, Ordering::SeqCst) => Ordering::SeqCst,
            (Ordering::Monotonic, Ordering::Acquire) => Ordering::Acquire,
            (Ordering::Release, Ordering::Acquire) => Ordering::AcqRel,
            (success, _) => success,
        };
    }
    if let Op::CmpXchg { access, .. } | Op::AtomicRmw { access, .. } = op
        && !target.has(Feature::AlignedAtomics)
        && access.align.take().is_some_and(|align| align.bytes() < size)
    {
        return Err(Refusal::new("an atomic operation that is aligned below its size", Feature::AlignedAtomics));
    }
    let scope = match op {
        Op::Fence { scope, .. } => Some(scope),
        _ => op.access_mut().map(|access| &mut access.scope),
    };
    if let Some(scope) =
        scope.filter(|scope| **scope != SyncScope::SINGLE_THREAD && !target.has(Feature::NamedSyncScopes))
    {
        *scope = SyncScope::SYSTEM;
    }
    Ok(())
}

/// For `atomicrmw` this concerns `xchg`; other operations are loops by now where they must be.
fn takes(op: &Op, ty: &Type, target: Release) -> bool {
    let since = match (op, ty) {
        (Op::Load(_) | Op::Store(_), Type::Vector { .. }) => Release::V22,
        (Op::Load(_) | Op::Store(_), Type::Float(_) | Type::Pointer { .. }) => Release::V3_9,
        (Op::CmpXchg { .. }, Type::Pointer { .. }) => Release::V3_9,
        (Op::AtomicRmw { op: RmwOp::Xchg, .. }, Type::Float(_)) => Release::V9,
        // LLVM 15 has it, but prints it without the operand's type and cannot parse that.
        (Op::AtomicRmw { op: RmwOp::Xchg, .. }, Type::Pointer { .. }) => Release::V16,
        (Op::AtomicRmw { op: RmwOp::Xchg, .. }, Type::Vector { .. }) => Release::V23,
        _ => Release::OLDEST,
    };
    target >= since
}

fn on_integers(b: &mut Builder<'_>, layout: &DataLayout, id: InstId, ty: TypeId) -> Edit {
    let (op, result_type, int) = (b.body[id].op, b.body[id].ty, integer_like(b, layout, ty));
    let address = usize::from(matches!(op, Op::Store(Access { .. })));
    let mut operands = b.body.operands(id).to_vec();
    for (position, operand) in operands.iter_mut().enumerate() {
        *operand = if position == address { b.pointing_to(*operand, int) } else { to_integer(b, layout, *operand) };
    }
    let result = match op {
        Op::Store(_) => {
            b.emit(op, TypeId::VOID, &operands);
            return Edit::Done;
        }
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
    };
    b.replace(id, result)
}
