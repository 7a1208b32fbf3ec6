//! Expansions of the intrinsics of one architecture.

use llconv_ir::{Access, Align, Op, Ordering, Predicate, Release, TypeId, Value, intrinsics};

use super::lowering::Lowering;
use crate::build::numbers::Numbers;
use crate::facts::intrinsics::architectures::{Equivalent, equivalent};

pub(super) fn has_expansion(name: &str, target: Release) -> bool {
    let exists = |name: &str| {
        !name.starts_with("nvvm.") && !name.starts_with("amdgcn.")
            || intrinsics::by_base_name(&format!("llvm.{name}"), target).is_some()
    };
    match equivalent(super::history::newest_name(name)) {
        Some(Equivalent::Intrinsic(other) | Equivalent::NewBarrier(other) | Equivalent::OldBarrier(other, _)) => {
            exists(other)
        }
        Some(Equivalent::WideMask | Equivalent::Ballot) => exists("amdgcn.icmp"),
        other => other.is_some(),
    }
}

impl Lowering<'_, '_> {
    pub(super) fn of_target(&mut self, name: &str, ty: TypeId, arguments: &[Value]) -> Option<Value> {
        match (equivalent(name)?, arguments) {
            (Equivalent::Intrinsic(other), _) if other.starts_with("nvvm.") => self.native(other, ty, arguments),
            (Equivalent::Intrinsic(other), _) => self.intrinsic(other, ty, arguments),
            (Equivalent::WithFalse(other), &[x]) => {
                let no = self.module.zero(TypeId::I1);
                self.like_first(other, &[x, no]).map(|result| self.resize(result, ty, false))
            }
            (Equivalent::Cast(op), &[x]) => {
                let count = self.lane_count(ty).filter(|&count| Some(count) != self.lane_count(self.type_of(x)));
                let source = self.type_of(x);
                let unused = self.module.constants_mut().leaf(source, llconv_ir::ConstantKind::Poison);
                let leading = count.map_or(x, |count| self.shuffle(x, unused, 0..count));
                Some(self.cast(op, leading, ty))
            }
            (Equivalent::UnalignedStore, &[pointer, x]) => {
                Some(self.store(x, pointer, Access::plain(Some(Align::ONE))).into())
            }
            (Equivalent::WideMask, _) => {
                self.native(name, TypeId::I64, arguments).map(|mask| self.resize(mask, ty, false))
            }
            (Equivalent::Ballot, &[vote]) => {
                let vote = self.resize(vote, TypeId::I32, false);
                let [zero, differs] = [0, Predicate::Ne.code() as i64].map(|number| self.int_like(vote, number));
                self.intrinsic("amdgcn.icmp", ty, &[vote, zero, differs])
            }
            (Equivalent::Atomic(op), &[pointer, x]) => {
                let access = Access {
                    ordering: Ordering::SeqCst,
                    ..Access::plain(Align::from_bytes((self.bits(ty) / 8).into()))
                };
                Some(self.emit(Op::AtomicRmw { op, access, elementwise: false }, ty, &[pointer, x]).into())
            }
            (Equivalent::NewBarrier(other), _) => {
                let barrier = arguments.first().copied().unwrap_or_else(|| self.module.zero(TypeId::I32));
                self.native(other, ty, &[barrier])
            }
            (Equivalent::OldBarrier(first, _), &[barrier]) if self.module.is_zero(barrier) => {
                self.native(first, ty, &[])
            }
            (Equivalent::OldBarrier(_, Some(any)), _) => self.native(any, ty, arguments),
            (Equivalent::OldBarrier(first, None), &[barrier, vote]) if self.module.is_zero(barrier) => {
                let vote = self.resize(vote, TypeId::I32, false);
                let result = self.native(first, TypeId::I32, &[vote])?;
                Some(if ty == TypeId::I1 { self.cmp_with(Predicate::Ne, result, 0) } else { result })
            }
            (Equivalent::ByFloat(stem), _) => {
                self.native(&format!("{stem}.{}", if ty == TypeId::DOUBLE { 'd' } else { 'f' }), ty, arguments)
            }
            _ => None,
        }
    }
}
