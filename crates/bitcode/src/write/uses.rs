//! What bodies use, in the order of their instructions. Finding that is parallel, and only numbering it is not.

use llconv_ir::{
    Arena, AttributeListId, Body, ConstId, GlobalId, InstId, KindId, MdId, Module, NodeKind, Op, TypeId, Value,
    ValueKind,
};

use super::old_forms::location_parts;
use crate::format::Format;

#[derive(Clone, Copy)]
pub(super) enum Use {
    Type(TypeId),
    Attributes(AttributeListId),
    /// A constant or a global.
    Value(Value),
    Kind(KindId),
}

/// Those of a run of bodies.
#[derive(Default)]
pub(super) struct Uses {
    /// Without what has been listed before, for earlier runs too.
    pub(super) first: Vec<Use>,
    metadata: Vec<MdId>,
    /// For each body, where its metadata ends.
    ends: Vec<usize>,
    types: Arena<TypeId, bool>,
    lists: Arena<AttributeListId, bool>,
    constants: Arena<ConstId, bool>,
    globals: Arena<GlobalId, bool>,
    kinds: Arena<KindId, bool>,
}

#[inline(always)]
fn list_once(first: &mut Vec<Use>, is_listed: &mut bool, used: Use) {
    if !*is_listed {
        *is_listed = true;
        first.push(used);
    }
}

impl Uses {
    /// The metadata that each function mentions, some of it more than once.
    pub(super) fn metadata(&self) -> impl Iterator<Item = &[MdId]> {
        [&0].into_iter().chain(&self.ends).zip(&self.ends).map(|(&start, &end)| &self.metadata[start..end])
    }

    /// Makes these the uses of a later run.
    pub(super) fn find(&mut self, module: &Module, bodies: &[(GlobalId, &Body)]) {
        if self.types.is_empty() {
            self.types = Arena::filled(module.types.count(), false);
            self.lists = Arena::filled(module.attributes.list_ids().len(), false);
            self.constants = Arena::filled(module.constants.count(), false);
            self.globals = Arena::filled(module.globals.count(), false);
            self.kinds = Arena::filled(module.metadata.kind_count(), false);
        }
        self.first.clear();
        self.metadata.clear();
        self.ends.clear();
        for &(function, body) in bodies {
            self.metadata.extend(module.globals[function].attachments.iter().map(|attachment| attachment.node));
            let mut last_parts = [None; 2];
            for &block in &body.layout {
                for &id in &body.blocks[block].insts {
                    self.instruction(body, id);
                    if let Some(location) = body[id].location {
                        self.location(module, location, matches!(body[id].op, Op::Debug(_)), &mut last_parts);
                    }
                }
            }
            self.ends.push(self.metadata.len());
        }
    }

    #[inline(always)]
    fn instruction(&mut self, body: &Body, id: InstId) {
        let inst = &body[id];
        self.ty(inst.ty);
        inst.op.explicit_type().into_iter().for_each(|ty| self.ty(ty));
        if let Some(call) = inst.op.call() {
            list_once(&mut self.first, &mut self.lists[call.attributes], Use::Attributes(call.attributes));
        }
        body.for_each_use(
            id,
            #[inline(always)]
            |operand| self.operand(operand),
        );
        for attachment in body.attachments(id) {
            self.kind(attachment.kind);
            self.metadata.push(attachment.node);
        }
    }

    #[inline(always)]
    fn operand(&mut self, operand: Value) {
        if operand.as_inst().is_some() {
            return;
        }
        match operand.kind() {
            ValueKind::Const(id) => list_once(&mut self.first, &mut self.constants[id], Use::Value(operand)),
            ValueKind::Global(id) => list_once(&mut self.first, &mut self.globals[id], Use::Value(operand)),
            ValueKind::Metadata(id) => self.metadata.push(id),
            ValueKind::Block(_) => self.ty(TypeId::LABEL),
            ValueKind::Absent => self.ty(TypeId::VOID),
            _ => {}
        }
    }

    /// An instruction's location is a record of its own, which refers only to its scope and inlining site.
    #[inline(always)]
    fn location(&mut self, module: &Module, id: MdId, is_of_record: bool, last_parts: &mut [Option<MdId>; 2]) {
        if is_of_record {
            return self.metadata.push(id);
        } else if module.release.has(Format::FirstCodes) {
            self.kind(KindId::DBG);
            return self.metadata.push(id);
        }
        let parts = match module.metadata.references_of(id, NodeKind::Location) {
            Some(&[scope, inlined_at]) => [scope, inlined_at],
            _ => location_parts(module, id).map_or([None; 2], |parts| parts.references),
        };
        if std::mem::replace(last_parts, parts) != parts {
            parts.into_iter().flatten().for_each(|part| self.metadata.push(part));
        }
    }

    #[inline(always)]
    fn ty(&mut self, id: TypeId) {
        list_once(&mut self.first, &mut self.types[id], Use::Type(id));
    }

    #[inline(always)]
    fn kind(&mut self, id: KindId) {
        list_once(&mut self.first, &mut self.kinds[id], Use::Kind(id));
    }
}
