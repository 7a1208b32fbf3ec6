//! Metadata, as far as other tools crash on it. LLVM only warns of bad debug info, so its contents are not checked.

use super::{Check, Fault, Site, Verifier, require};
use crate::{Attachment, ConstantKind, Feature, IdSet, Inst, KindId, Md, MdId, Module, Op, Release, TypeId};

impl Verifier<'_> {
    pub(super) fn module_metadata(&self) -> Result<(), Fault> {
        let metadata = &self.module.metadata;
        let located = |id: MdId, checked: Check| checked.map_err(|rule| self.fault(Site::Metadata(id), rule));
        // Few modules wrap an invalid constant at all, and only those need the walk.
        let is_invalid = |id: MdId| metadata.value(id).is_some_and(|value| self.value(value).is_err());
        if self.constants.values().iter().any(Result::is_err) && metadata.ids().any(is_invalid) {
            self.reachable_metadata().into_iter().try_for_each(|(id, holder)| match metadata.get(id) {
                Md::Value(value) => located(holder, self.value(value)),
                _ => Ok(()),
            })?;
        }
        for named in &metadata.named {
            for &operand in named.operands.iter().flatten() {
                located(operand, require(metadata.node(operand).is_some(), "named metadata can only list nodes"))?;
                if named.name == b"llvm.module.flags" && self.module.release >= Release::V3_3 {
                    located(operand, self.module_flag(operand))?;
                }
            }
        }
        Ok(())
    }

    /// All metadata in use, each with a node that holds it.
    fn reachable_metadata(&self) -> Vec<(MdId, MdId)> {
        let module = self.module;
        let mut pending: Vec<MdId> =
            module.metadata.named.iter().flat_map(|named| &named.operands).flatten().copied().collect();
        for (_, global) in module.globals.iter() {
            pending.extend(global.attachments.iter().map(|attachment| attachment.node));
            for (body, id) in global.body().into_iter().flat_map(|body| body.instructions().map(move |id| (body, id))) {
                pending.extend(body[id].location.into_iter().chain(body.attachments(id).iter().map(|each| each.node)));
                body.for_each_use(id, |operand| pending.extend(operand.as_metadata()));
            }
        }
        let (mut seen, mut found) = (crate::Arena::filled(module.metadata.count(), false), Vec::new());
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut seen[id], true) {
                let children = module.metadata.node(id).into_iter().flat_map(|node| node.references).flatten();
                pending.extend(children.clone());
                found.extend(children.map(|&child| (child, id)));
            }
        }
        found
    }

    fn module_flag(&self, id: MdId) -> Check {
        let (module, metadata) = (self.module, &self.module.metadata);
        let &[Some(behaviour), Some(key), _] = metadata.elements(id) else {
            return Err("a module flag must have a behaviour, a key and a value");
        };
        let behaviour = metadata.value(behaviour).and_then(|value| module.as_u64(value));
        require(matches!(behaviour, Some(1..=8)), "a module flag's behaviour must be a number from 1 to 8")?;
        require(metadata.string(key).is_some(), "a module flag's key must be a string")
    }

    #[inline]
    pub(super) fn attached(&self, id: MdId) -> Check {
        require(self.module.metadata.node_kind(id).is_some(), "only a node can be attached")
    }

    /// `checked_ranges` has those that were found to suit a type.
    #[inline]
    pub(super) fn instruction_attachment(
        &self,
        Attachment { kind, node: id }: Attachment,
        &Inst { ref op, ty, .. }: &Inst,
        checked_ranges: &mut IdSet<(TypeId, MdId)>,
    ) -> Check {
        self.attached(id)?;
        if kind != KindId::RANGE || self.module.release < Release::V3_1 {
            return Ok(());
        }
        let (module, bounds) = (self.module, self.module.metadata.elements(id));
        require(matches!(op, Op::Load(_)) || op.call().is_some(), "only loads and calls can have a range")?;
        if !checked_ranges.insert((ty, id)) {
            return Ok(());
        }
        let is_bound = |bound: &Option<MdId>| {
            let constant = bound.and_then(|bound| module.constants.get(module.metadata.value(bound)?));
            constant.is_some_and(|c| {
                c.ty == module.types.scalar(ty) && matches!(c.kind, ConstantKind::Bits(_) | ConstantKind::WideBits(_))
            })
        };
        let fits = !bounds.is_empty() && bounds.len() % 2 == 0 && bounds.iter().all(is_bound);
        require(fits, "a range must list pairs of integers of the result's type")
    }
}

#[inline(always)]
pub(super) fn location(module: &Module, id: MdId) -> Check {
    let (metadata, release) = (&module.metadata, module.release);
    if metadata.is_scoped_location(id) {
        return Ok(());
    }
    require(metadata.node_kind(id).is_some(), "a source location must be a node")?;
    require(!release.has(Feature::DebugNodes), "a source location must be a `DILocation` with a scope")
}
