//! What bodies use, in the order of their instructions. Finding that is parallel, and only numbering it is not.

use llconv_ir::{
    Arena, AttributeListId, Body, ConstId, GlobalId, InstId, KindId, MdId, Module, NodeKind, Op, TypeId, Value,
    ValueKind, ValueMap,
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
    /// Once for each body that uses them.
    constants: Vec<ConstId>,
    /// For each body, where its metadata and its constants end.
    ends: Vec<[usize; 2]>,
    /// For a constant, the count of bodies when it was last met. Otherwise [`LISTED`] if it needs no listing.
    stamps: ValueMap<u32>,
    body_count: u32,
    types: Arena<TypeId, bool>,
    lists: Arena<AttributeListId, bool>,
    kinds: Arena<KindId, bool>,
}

const LISTED: u32 = u32::MAX;

#[inline(always)]
fn list_once(first: &mut Vec<Use>, is_listed: &mut bool, used: Use) {
    if !*is_listed {
        *is_listed = true;
        first.push(used);
    }
}

impl Uses {
    /// The metadata that each function mentions, some of it more than once, and its constants.
    pub(super) fn by_function(&self) -> impl Iterator<Item = (&[MdId], &[ConstId])> {
        let bounds = [&[0; 2]].into_iter().chain(&self.ends).zip(&self.ends);
        bounds.map(|(start, end)| (&self.metadata[start[0]..end[0]], &self.constants[start[1]..end[1]]))
    }

    /// Makes these the uses of a later run.
    pub(super) fn find(&mut self, module: &Module, bodies: &[(GlobalId, &Body)]) {
        if self.types.is_empty() {
            self.types = Arena::filled(module.types.count(), false);
            self.lists = Arena::filled(module.attributes.list_ids().len(), false);
            self.stamps = ValueMap::new(module, |_| 0);
            self.kinds = Arena::filled(module.metadata.kind_count(), false);
        }
        self.first.clear();
        self.metadata.clear();
        self.constants.clear();
        self.ends.clear();
        for &(function, body) in bodies {
            self.metadata.extend(module.globals[function].attachments.iter().map(|attachment| attachment.node));
            let mut last_parts = [None; 2];
            self.body_count += 1;
            self.stamps.enter(body, LISTED);
            if !self.types[TypeId::LABEL] {
                body.blocks.ids().for_each(|block| self.stamps[block.into()] = 0);
            }
            for &block in &body.layout {
                for &id in &body.blocks[block].insts {
                    self.instruction(body, id);
                    if let Some(location) = body[id].location {
                        self.location(module, location, matches!(body[id].op, Op::Debug(_)), &mut last_parts);
                    }
                }
            }
            self.ends.push([self.metadata.len(), self.constants.len()]);
        }
    }

    #[inline(always)]
    fn instruction(&mut self, body: &Body, id: InstId) {
        let inst = &body[id];
        self.ty(inst.ty);
        self.ty(inst.op.explicit_type().unwrap_or(inst.ty));
        let operands = body.operands(id);
        if let Some(call) = inst.op.call() {
            list_once(&mut self.first, &mut self.lists[call.attributes], Use::Attributes(call.attributes));
            operands.iter().for_each(|&operand| self.operand(body, operand));
        } else if !self.are_few_and_listed(operands) {
            operands.iter().for_each(|&operand| self.operand(body, operand));
        }
        for attachment in body.attachments(id) {
            self.kind(attachment.kind);
            self.metadata.push(attachment.node);
        }
    }

    #[inline(always)]
    fn is_listed(&self, value: Value) -> bool {
        self.stamps.get(value).unwrap_or(0) >= self.body_count
    }

    /// It mostly holds, and takes no branch on their number.
    #[inline(always)]
    fn are_few_and_listed(&self, operands: &[Value]) -> bool {
        let Some(last) = operands.len().checked_sub(1).filter(|&last| last < 4) else { return false };
        (0..4).fold(true, |all, index| all & self.is_listed(operands[last.min(index)]))
    }

    #[inline(always)]
    fn operand(&mut self, body: &Body, operand: Value) {
        if let Some(id) = operand.as_metadata() {
            self.metadata.push(id);
        } else if !self.is_listed(operand) {
            self.unlisted(body, operand);
        }
    }

    #[inline(never)]
    fn unlisted(&mut self, body: &Body, operand: Value) {
        match operand.kind() {
            ValueKind::Const(id) => {
                if std::mem::replace(&mut self.stamps[operand], self.body_count) == 0 {
                    self.first.push(Use::Value(operand));
                }
                self.constants.push(id);
            }
            ValueKind::Global(_) => {
                self.stamps[operand] = LISTED;
                self.first.push(Use::Value(operand));
            }
            ValueKind::Block(_) => self.ty(TypeId::LABEL),
            ValueKind::Absent => self.ty(TypeId::VOID),
            // Groups do not nest.
            ValueKind::List(group) | ValueKind::Bundle(group) => {
                let members = body.group_operands(group).iter().filter(|member| member.as_group().is_none());
                members.for_each(|&member| self.operand(body, member));
            }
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
