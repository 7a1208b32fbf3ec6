//! The last check, for function bodies.

use llconv_ir::{
    Access, Body, CallInfo, Feature, Flags, GroupId, InstId, Op, Ordering, Release, Releases, SyncScope, TypeId, Value,
    ValueKind, intrinsics,
};

use super::{BUNDLE, Checked, Checker, INSTRUCTION, INTRINSIC, LEFTOVER};
use crate::facts::bundles::releases_of_tag;
use crate::facts::verifiers::Accepts;

impl Checker<'_> {
    pub(super) fn body(&mut self, body: &Body) -> Checked {
        for id in body.instructions() {
            self.instruction(body, id)?;
        }
        Ok(())
    }

    /// Whether [`Checker::body`] would find nothing but in metadata. It is quicker, since it takes all operands at once,
    /// but then a leftover among those may fail it.
    pub(super) fn passes(&mut self, body: &Body) -> bool {
        let has_groups = !body.groups.is_empty();
        let mut operands = body.all_operands().iter();
        operands.all(|&operand| self.values.get_or(operand, true) || self.value(operand).is_ok())
            && body.layout.iter().flat_map(|&block| &body.blocks[block].insts[..]).all(|&id| {
                let holds_group = || body.operands(id).iter().any(|operand| operand.as_group().is_some());
                match has_groups && body[id].op.may_use_metadata() && holds_group() {
                    true => self.instruction(body, id).is_ok(),
                    false => self.without_operands(body, id).is_ok(),
                }
            })
    }

    #[inline(always)]
    fn without_operands(&mut self, body: &Body, id: InstId) -> Checked {
        let inst = &body[id];
        self.operation(body, id)?;
        self.ty(inst.ty)?;
        self.flags(inst.flags, &inst.op)
    }

    #[inline(never)]
    fn instruction(&mut self, body: &Body, id: InstId) -> Checked {
        let inst = &body[id];
        self.without_operands(body, id)?;
        for &operand in body.operands(id).iter().filter(|operand| !operand.is_local()) {
            let group = match operand.kind() {
                ValueKind::List(group) => {
                    self.allow(&LEFTOVER, self.route.lacks(Accepts::LocalTuples), "`DIArgList`", Feature::ArgLists)?;
                    group
                }
                ValueKind::Bundle(group) => self.bundle(body, group).map(|()| group)?,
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
        if flags.allowed(op, self.route.target) == flags {
            return Ok(());
        }
        let first = Release::ALL.iter().copied().find(|&release| flags.allowed(op, release) == flags);
        let releases = Releases { first: first.unwrap_or(self.route.target), last: Release::LATEST };
        Err(LEFTOVER.refuse(format!("the flags of `{}`", op.keyword()), releases))
    }

    fn bundle(&self, body: &Body, group: GroupId) -> Checked {
        let tag = &self.module.bundle_tags[body.groups[group].tag as usize];
        let construct = format!("the operand bundle `{}`", String::from_utf8_lossy(tag));
        self.allow(&BUNDLE, true, &construct, Feature::OperandBundles)?;
        self.allow(&BUNDLE, !self.route.is_assembly, &construct, releases_of_tag(tag))?;
        let has_metadata = body.group_operands(group).iter().any(|member| member.as_metadata().is_some());
        self.allow(&BUNDLE, has_metadata, "metadata in an operand bundle", Accepts::MetadataInBundles)
    }

    #[inline(always)]
    fn operation(&mut self, body: &Body, id: InstId) -> Checked {
        let (op, ty) = (&body[id].op, body[id].ty);
        let releases: Releases = match *op {
            Op::Ret | Op::Br | Op::Switch | Op::IndirectBr | Op::Unreachable | Op::Phi | Op::Select => return Ok(()),
            Op::ExtractElement | Op::InsertElement | Op::ExtractValue | Op::InsertValue | Op::VaArg => return Ok(()),
            Op::Binary(op) => op.into(),
            Op::Cmp(predicate) => predicate.into(),
            Op::Cast(cast) => cast.into(),
            Op::Debug(record) => record.into(),
            Op::Unwind => Feature::Unwind.into(),
            Op::Free => Feature::MallocAndFree.into(),
            Op::Malloc { allocated } => self.ty(allocated).map(|()| Feature::MallocAndFree.into())?,
            Op::Resume => Feature::LandingPads.into(),
            Op::LandingPad { cleanup: _, personality } => {
                self.allow_keyword(&INSTRUCTION, op.keyword(), Feature::LandingPads)?;
                if personality { Accepts::PadPersonalities.into() } else { Feature::FunctionPersonality.into() }
            }
            Op::CleanupRet | Op::CatchRet | Op::CatchSwitch { unwinds: _ } | Op::CleanupPad | Op::CatchPad => {
                Feature::Funclets.into()
            }
            Op::FNeg => Feature::FNeg.into(),
            Op::Freeze => Feature::Freeze.into(),
            Op::ShuffleVector => {
                let construct = "`shufflevector` on scalable vectors";
                return self.allow(&INSTRUCTION, self.is_scalable(ty), construct, Accepts::ScalableShuffles);
            }
            Op::Gep { source } => return self.ty(source),
            Op::Alloca { allocated, align, inalloca, swifterror } => {
                self.allow(&INSTRUCTION, inalloca, "`inalloca`", Feature::InAlloca)?;
                self.allow(&INSTRUCTION, swifterror, "`swifterror`", Feature::SwiftError)?;
                self.stack_slot(ty)?;
                return self.load_or_store(allocated, Access::plain(align)).and_then(|()| self.ty(allocated));
            }
            Op::Load(access) => return self.load_or_store(ty, access),
            Op::Store(access) => return self.load_or_store(self.module.type_in(body, body.operands(id)[0]), access),
            Op::Fence { ordering, scope } => return self.access(Access { ordering, scope, ..Access::plain(None) }),
            Op::CmpXchg { access, failure: _, weak: _ } => {
                self.read_modify_write(access)?;
                let is_pair = self.module.types.struct_body(ty).is_some();
                if is_pair { Feature::CmpXchgPair.into() } else { Accepts::PlainCmpXchg.into() }
            }
            Op::AtomicRmw { op, access, elementwise } => {
                self.allow(&INSTRUCTION, elementwise, "`elementwise`", Feature::ElementwiseAtomics)?;
                self.allow_keyword(&INSTRUCTION, op.keyword(), op)?;
                return self.read_modify_write(access);
            }
            Op::Call(call) => return self.call(call),
            Op::Invoke(call) => return self.invoked(body.operands(id)[0]).and_then(|()| self.call(call)),
            Op::CallBr(call) => self.call(call).map(|()| Feature::CallBr.into())?,
        };
        if self.route.lacks(releases) { self.allow_keyword(&INSTRUCTION, op.keyword(), releases) } else { Ok(()) }
    }

    #[inline]
    fn call(&mut self, CallInfo { function_type, attributes, convention, tail }: CallInfo) -> Checked {
        tail.map_or(Ok(()), |tail| self.allow_keyword(&INSTRUCTION, tail.keyword(), tail))?;
        self.convention(convention)?;
        self.ty(function_type)?;
        self.attributes(attributes)
    }

    /// An intrinsic that the release lacks can be passed on in a call, but no verifier lets it be invoked.
    fn invoked(&self, callee: Value) -> Checked {
        let (name, target) =
            (callee.as_global().map_or(&[][..], |id| self.module.globals[id].name()), self.route.target);
        if !name.starts_with(b"llvm.") || self.route.is_assembly {
            return Ok(());
        }
        if intrinsics::target(name).is_none() {
            let unknown = || INTRINSIC.refuse_anywhere(format!("an `invoke` of `{}`", String::from_utf8_lossy(name)));
            return intrinsics::lookup(name, target).map(drop).ok_or_else(unknown);
        }
        self.allow(&INTRINSIC, true, "an `invoke` of a target intrinsic", Accepts::InvokedTargetIntrinsics)?;
        let nearest = intrinsics::nearest_release(name, target).filter(|_| intrinsics::lookup(name, target).is_none());
        nearest.map_or(Ok(()), |nearest| {
            let construct = format!("an `invoke` of `{}`", String::from_utf8_lossy(name));
            Err(INTRINSIC.refuse(construct, Releases { first: nearest, last: nearest }))
        })
    }

    fn stack_slot(&self, pointer: TypeId) -> Checked {
        let space = self.module.types.address_space(pointer);
        self.allow(&INSTRUCTION, space != Some(0), "`alloca` in another address space", Feature::AllocaAddressSpaces)?;
        let is_off_stack = space != Some(self.stack_space) && !self.route.is_assembly;
        let construct = "`alloca` outside the data layout's address space";
        self.allow(&INSTRUCTION, is_off_stack, construct, Accepts::AllocasOffTheStack)
    }

    #[inline]
    fn load_or_store(&self, ty: TypeId, access: Access) -> Checked {
        let is_scalable = self.module.types.member(ty, 0).is_some_and(|member| self.is_scalable(member));
        let construct = "an aggregate of scalable vectors in memory";
        self.allow(&INSTRUCTION, is_scalable, construct, Accepts::ScalableAggregatesInMemory)?;
        self.allow(&LEFTOVER, access.align.is_none(), "an access with no alignment", Accepts::UnalignedAccesses)?;
        self.access(access)
    }

    fn read_modify_write(&self, access: Access) -> Checked {
        self.access(access)?;
        self.allow(&LEFTOVER, access.align.is_some(), "the alignment of an atomic operation", Feature::AlignedAtomics)
    }

    #[inline]
    fn access(&self, Access { align, volatile: _, ordering, scope }: Access) -> Checked {
        let is_huge = align.is_some_and(|align| align.is_huge());
        self.allow(&INSTRUCTION, is_huge, "so large an alignment", Accepts::HugeAlignments)?;
        self.allow(&INSTRUCTION, ordering != Ordering::NotAtomic, "atomic instructions", Feature::Atomics)?;
        self.allow(
            &INSTRUCTION,
            scope.0 > SyncScope::SYSTEM.0,
            "named synchronisation scopes",
            Feature::NamedSyncScopes,
        )
    }
}
