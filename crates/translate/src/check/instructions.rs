//! The last check, for function bodies.

use llconv_ir::{
    Access, Body, Feature, Flags, InstId, Op, Ordering, Release, Releases, SyncScope, TypeId, Value, ValueKind,
    intrinsics, releases_in,
};

use super::{Checked, Checker};
use crate::Refusal;
use crate::facts::bundles::releases_of_tag;

impl Checker<'_> {
    pub(super) fn body(&mut self, body: &Body) -> Checked {
        for id in body.instructions() {
            self.instruction(body, id)?;
        }
        Ok(())
    }

    #[inline]
    fn instruction(&mut self, body: &Body, id: InstId) -> Checked {
        let inst = &body[id];
        self.operation(body, id)?;
        self.ty(inst.ty)?;
        self.flags(inst.flags, &inst.op)?;
        for &operand in body.operands(id).iter().filter(|operand| !operand.is_local()) {
            let group = match operand.kind() {
                ValueKind::List(group) => {
                    let is_tuple = !self.target.has(Feature::MetadataApartFromValues);
                    self.need(!is_tuple, "`DIArgList`", Feature::ArgLists)?;
                    group
                }
                ValueKind::Bundle(group) => {
                    let tag = &self.module.bundle_tags[body.groups[group].tag as usize];
                    if self.source > self.target {
                        let construct = format!("the operand bundle `{}`", String::from_utf8_lossy(tag));
                        self.need(true, &construct, releases_of_tag(tag))?;
                    }
                    let has_metadata = body.group_operands(group).iter().any(|member| member.as_metadata().is_some());
                    self.need(has_metadata, "metadata in an operand bundle", releases_in!([V20..]))?;
                    group
                }
                _ => {
                    self.value(operand)?;
                    continue;
                }
            };
            body.group_operands(group).iter().try_for_each(|&member| self.value(member))?;
        }
        if self.metadata.is_empty() {
            return Ok(());
        }
        inst.location.map_or(Ok(()), |location| self.node(location))?;
        body.attachments(id).iter().try_for_each(|attachment| self.node(attachment.node))
    }

    #[inline(always)]
    pub(super) fn flags(&self, flags: Flags, op: &Op) -> Checked {
        if flags.is_empty() { Ok(()) } else { self.set_flags(flags, op) }
    }

    fn set_flags(&self, flags: Flags, op: &Op) -> Checked {
        if flags.allowed(op, self.target) == flags {
            return Ok(());
        }
        let first = Release::ALL.iter().copied().find(|&release| flags.allowed(op, release) == flags);
        let releases = Releases { first: first.unwrap_or(self.target), last: Release::LATEST };
        Err(Refusal::new(format!("the flags of `{}`", op.keyword()), releases))
    }

    #[inline]
    fn operation(&mut self, body: &Body, id: InstId) -> Checked {
        let (op, types) = (&body[id].op, &self.module.types);
        let releases: Releases = match *op {
            Op::Unwind => Feature::Unwind.into(),
            Op::Malloc { .. } | Op::Free => Feature::MallocAndFree.into(),
            Op::Resume | Op::LandingPad { .. } => Feature::LandingPads.into(),
            Op::CleanupRet | Op::CatchRet | Op::CatchSwitch { .. } | Op::CleanupPad | Op::CatchPad => {
                Feature::Funclets.into()
            }
            Op::FNeg => Feature::FNeg.into(),
            Op::Freeze => Feature::Freeze.into(),
            Op::Cast(cast) => cast.into(),
            Op::Debug(record) => record.into(),
            Op::Fence { .. } => Feature::Atomics.into(),
            Op::Load(access) => return self.in_memory(body[id].ty).and(self.access(access)),
            Op::Store(access) => {
                return self.in_memory(self.module.type_in(body, body.operands(id)[0])).and(self.access(access));
            }
            Op::CmpXchg { access, .. } => return self.access(access),
            Op::AtomicRmw { op, access, elementwise } => {
                self.need(elementwise, "`elementwise`", Feature::ElementwiseAtomics)?;
                self.keyword(op.keyword(), op)?;
                return self.access(access);
            }
            Op::ShuffleVector => {
                return self.need(
                    self.is_scalable(body[id].ty),
                    "`shufflevector` on scalable vectors",
                    releases_in!([V10..]),
                );
            }
            Op::Gep { source } => return self.ty(source),
            Op::Alloca { allocated, inalloca, swifterror, align } => {
                let has_space = types.address_space(body[id].ty) != Some(0);
                self.need(has_space, "`alloca` in another address space", Feature::AllocaAddressSpaces)?;
                let is_off_stack =
                    types.address_space(body[id].ty) != Some(self.stack_space) && self.source != self.target;
                self.need(is_off_stack, "`alloca` outside the data layout's address space", releases_in!([V15..]))?;
                self.in_memory(allocated)?;
                self.need(inalloca, "`inalloca`", Feature::InAlloca)?;
                self.need(swifterror, "`swifterror`", Feature::SwiftError)?;
                let is_huge = align.is_some_and(|align| align.log2() > 29);
                self.need(is_huge, "so large an alignment", releases_in!([V14..]))?;
                return self.ty(allocated);
            }
            Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) => {
                self.need(matches!(op, Op::CallBr(_)), "`callbr`", Feature::CallBr)?;
                if matches!(op, Op::Invoke(_)) {
                    self.invoked(body.operands(id)[0])?;
                }
                call.tail.map_or(Ok(()), |tail| self.keyword(tail.keyword(), tail))?;
                self.convention(call.convention)?;
                self.ty(call.function_type)?;
                return self.attributes(call.attributes);
            }
            _ => return Ok(()),
        };
        self.keyword(op.keyword(), releases)
    }

    /// A target intrinsic that the release lacks can be passed on in a call, but no verifier lets it be invoked.
    /// Verifiers before 9 let none be invoked.
    fn invoked(&self, callee: Value) -> Checked {
        let name = callee.as_global().map_or(&[][..], |id| self.module.globals[id].name());
        let goes_down = self.target < self.source && intrinsics::target(name).is_some();
        self.need(goes_down, "an `invoke` of a target intrinsic", releases_in!([V9..]))?;
        if intrinsics::target(name).is_none() || intrinsics::lookup(name, self.target).is_some() {
            return Ok(());
        }
        let Some(nearest) = intrinsics::nearest_release(name, self.target) else { return Ok(()) };
        let construct = format!("an `invoke` of `{}`", String::from_utf8_lossy(name));
        Err(Refusal::new(construct, Releases { first: nearest, last: nearest }))
    }

    pub(super) fn is_scalable(&self, ty: TypeId) -> bool {
        self.module.types.lanes(ty).is_some_and(|lanes| lanes.scalable)
    }

    #[inline]
    fn in_memory(&self, ty: TypeId) -> Checked {
        let is_scalable = self.module.types.member(ty, 0).is_some_and(|member| self.is_scalable(member));
        self.need(is_scalable, "an aggregate of scalable vectors in memory", releases_in!([V17..]))
    }

    #[inline]
    fn access(&self, access: Access) -> Checked {
        self.need(access.ordering != Ordering::NotAtomic, "atomic instructions", Feature::Atomics)?;
        self.need(access.scope.0 > SyncScope::SYSTEM.0, "named synchronisation scopes", Feature::NamedSyncScopes)
    }
}
