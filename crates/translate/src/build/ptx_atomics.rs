//! How PTX spells atomic operations and their scopes.

use llconv_ir::{Builder, DataLayout, FloatKind, RmwOp, SyncScope, TypeId};

use super::integers::integer_like;
use super::numbers::Numbers;
use crate::facts::nvvm::since;

/// As PTX names it. One that it does not know is the widest.
pub(crate) fn scope_of(b: &Builder<'_>, scope: SyncScope) -> &'static str {
    match b.module.sync_scopes.get(usize::from(scope.0)).map(Vec::as_slice) {
        Some(b"singlethread" | b"block") => "cta",
        Some(b"cluster") => "cluster",
        Some(b"device") => "gpu",
        _ => "sys",
    }
}

/// The end of an `atom` instruction's name, if the GPU with this number has one.
pub(crate) fn operation(b: &mut Builder<'_>, gpu: u32, layout: &DataLayout, op: RmwOp, ty: TypeId) -> Option<String> {
    let int = integer_like(b, layout, ty);
    let (bits, lanes) = (b.bits(int), b.lane_count(ty).unwrap_or(1));
    let name = match (op, bits) {
        (RmwOp::Xchg, 32 | 64 | 128) => "exch.b",
        (RmwOp::FAdd, _) => {
            let (name, first) = match (b.kind(ty)?, lanes) {
                (FloatKind::Float, 1) => ("add.f32", 0),
                (FloatKind::Double, 1) => ("add.f64", since::ATOMIC_SCOPES),
                (FloatKind::Half, 2) => ("add.noftz.f16x2", since::ATOMIC_SCOPES),
                (FloatKind::Half, 1) => ("add.noftz.f16", since::ATOMIC_ORDERINGS),
                (FloatKind::BFloat, 1) => ("add.noftz.bf16", since::BFLOAT_ARITHMETIC),
                (FloatKind::BFloat, 2) => ("add.noftz.bf16x2", since::BFLOAT_ARITHMETIC),
                _ => return None,
            };
            return (gpu >= first).then(|| name.to_owned());
        }
        _ if !matches!(ty, TypeId::I32 | TypeId::I64) => return None,
        (RmwOp::Add | RmwOp::Sub, _) => "add.u",
        (RmwOp::And, _) => "and.b",
        (RmwOp::Or, _) => "or.b",
        (RmwOp::Xor, _) => "xor.b",
        (RmwOp::Max, _) => "max.s",
        (RmwOp::Min, _) => "min.s",
        (RmwOp::UMax, _) => "max.u",
        (RmwOp::UMin, _) => "min.u",
        (RmwOp::UIncWrap, 32) => "inc.u",
        (RmwOp::UDecWrap, 32) => "dec.u",
        _ => return None,
    };
    Some(format!("{name}{bits}"))
}
