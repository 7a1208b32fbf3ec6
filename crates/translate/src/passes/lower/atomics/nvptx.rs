//! NVPTX's back end long had only relaxed atomics.

use llconv_ir::{Access, Builder, Edit, Op, Ordering, SyncScope, TypeId};

use super::MEMORY_BARRIER;
use crate::facts::back_ends::BackEndFeature;
use crate::{Context, Ops, Refusal};

pub(super) fn keep_orderings(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let lost = [
        (BackEndFeature::NvptxOrderedAccesses, Ops::ATOMIC_LOAD_OR_STORE | Ops::FENCE),
        (BackEndFeature::NvptxOrderedExchange, Ops::CMPXCHG),
    ];
    let ops = lost.into_iter().filter(|&(feature, _)| cx.triple().is_nvptx() && cx.loses(feature));
    cx.rewrite(ops.fold(Ops::default(), |all, (_, ops)| all | ops), |b, log, id| {
        let (access, failure) = match &mut b.body[id].op {
            &mut Op::Fence { scope, .. } => {
                log.applied(&MEMORY_BARRIER);
                barrier(b, scope);
                return Ok(Edit::Done);
            }
            Op::CmpXchg { access, failure, .. } => {
                let relaxed = Access { ordering: Ordering::Monotonic, ..*access };
                (std::mem::replace(access, relaxed), std::mem::replace(failure, Ordering::Monotonic))
            }
            // A volatile access is what PTX had for a relaxed one.
            Op::Load(access) | Op::Store(access) => (
                std::mem::replace(access, Access { volatile: true, ..Access::plain(access.align) }),
                Ordering::Monotonic,
            ),
            _ => return Ok(Edit::Keep),
        };
        log.applied(&MEMORY_BARRIER);
        if access.ordering >= Ordering::Release || failure == Ordering::SeqCst {
            barrier(b, access.scope);
        }
        b.place(id);
        if failure >= Ordering::Acquire || access.ordering.on_failure() >= Ordering::Acquire {
            barrier(b, access.scope);
        }
        Ok(Edit::Done)
    })
}

fn barrier(b: &mut Builder<'_>, scope: SyncScope) {
    let name = match b.module.sync_scopes.get(usize::from(scope.0)).map(Vec::as_slice) {
        Some(b"singlethread" | b"block") => "llvm.nvvm.membar.cta",
        Some(b"cluster" | b"device") => "llvm.nvvm.membar.gl",
        _ => "llvm.nvvm.membar.sys",
    };
    b.call_named(name.as_bytes(), TypeId::VOID, &[]);
}
