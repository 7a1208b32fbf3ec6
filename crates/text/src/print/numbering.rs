//! Numbers unnamed globals, attribute groups and metadata nodes in the order in which LLVM meets them.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable, hash_table::Entry};
use llconv_ir::{
    Arena, AttributeSetId, Body, Feature, Field, Global, GlobalId, MdId, Module, Node, NodeKind, Op, TypeId,
};

use crate::dialect::Syntax;

pub(super) const UNNUMBERED: u32 = u32::MAX;

pub(super) struct Numbers {
    pub of_globals: Arena<GlobalId, u32>,
    pub of_groups: Arena<AttributeSetId, u32>,
    pub groups: Vec<AttributeSetId>,
    pub of_nodes: Arena<MdId, u32>,
    pub nodes: Vec<MdId>,
}

impl Numbers {
    /// `globals` are in the order in which they are printed.
    pub fn new(module: &Module, globals: &[GlobalId]) -> Numbers {
        let mut numbers = Numbers {
            of_globals: Arena::filled(module.globals.count(), UNNUMBERED),
            of_groups: Arena::filled(module.attributes.set_ids().len(), UNNUMBERED),
            groups: Vec::new(),
            of_nodes: Arena::filled(module.metadata.count(), UNNUMBERED),
            nodes: Vec::new(),
        };
        for (number, &id) in globals.iter().filter(|&&id| module.globals[id].name().is_empty()).enumerate() {
            numbers.of_globals[id] = number as u32;
        }
        let hasher = DefaultHashBuilder::default();
        let mut walk = Walk { module, numbers, pending: Vec::new(), locations: HashTable::new(), hasher };
        walk.module(globals.iter().map(|&id| &module.globals[id]));
        walk.numbers
    }
}

struct Walk<'a> {
    module: &'a Module,
    numbers: Numbers,
    pending: Vec<MdId>,
    /// The number of each location that is not distinct, with its hash.
    locations: HashTable<(u32, u32)>,
    hasher: DefaultHashBuilder,
}

/// What tells locations apart: scope and inlining site, line and column, and any further numbers.
type LocationKey<'a> = (&'a [Option<MdId>], [u64; 2], &'a [u64]);

impl<'a> Walk<'a> {
    fn module(&mut self, globals: impl Iterator<Item = &'a Global> + Clone) {
        let module = self.module;
        for global in globals.clone() {
            if let Some(function) = global.function() {
                self.group(module.attributes[function.attributes].function);
            } else {
                global.attachments.iter().for_each(|attachment| self.node(attachment.node));
                self.group(global.variable().map_or(AttributeSetId::EMPTY, |variable| variable.attributes));
            }
        }
        module.metadata.named.iter().flat_map(|named| &named.operands).flatten().for_each(|&id| self.node(id));
        for global in globals.filter(|global| global.function().is_some()) {
            global.attachments.iter().for_each(|attachment| self.node(attachment.node));
            if let Some(body) = global.body() {
                self.body(body);
            }
        }
    }

    fn body(&mut self, body: &Body) {
        for id in body.instructions() {
            let inst = &body[id];
            let call = inst.op.call();
            if call.is_some() || matches!(inst.op, Op::Debug(_) | Op::CatchPad | Op::CleanupPad) {
                body.for_each_use(id, |operand| operand.as_metadata().into_iter().for_each(|node| self.node(node)));
            }
            if let Some(call) = call {
                self.group(self.module.attributes[call.attributes].function);
            }
            if let Some(location) = inst.location {
                self.node(location);
            }
            body.attachments(id).iter().for_each(|attachment| self.node(attachment.node));
        }
    }

    fn group(&mut self, set: AttributeSetId) {
        let Numbers { of_groups, groups, .. } = &mut self.numbers;
        if set != AttributeSetId::EMPTY
            && of_groups[set] == UNNUMBERED
            && self.module.release.has(Feature::AttributeGroups)
        {
            of_groups[set] = groups.len() as u32;
            groups.push(set);
        }
    }

    #[inline]
    fn node(&mut self, root: MdId) {
        if self.numbers.of_nodes[root] == UNNUMBERED {
            self.enter(root);
            while let Some(id) = self.pending.pop() {
                if self.numbers.of_nodes[id] == UNNUMBERED {
                    self.enter(id);
                }
            }
        }
    }

    fn enter(&mut self, id: MdId) {
        let release = self.module.release;
        let Some(node) = self.module.metadata.node(id) else { return };
        if node.kind == NodeKind::Expression && release.has(Syntax::InlineExpressions) {
            return;
        }
        if let Some(number) = self.equal_location(node) {
            self.numbers.of_nodes[id] = number;
            return;
        }
        self.numbers.of_nodes[id] = self.numbers.nodes.len() as u32;
        self.numbers.nodes.push(id);
        if node.kind == NodeKind::Subprogram && release.has(Syntax::ContainingTypeFirst) {
            use Field::*;
            let order = [File, Scope, Type, ContainingType, Unit, TemplateParams, Declaration, RetainedNodes];
            self.pending.extend(order.iter().rev().filter_map(|&field| node.reference(field)));
        } else {
            let of_nodes = &self.numbers.of_nodes;
            self.pending.extend(node.references.iter().rev().flatten().filter(|&&id| of_nodes[id] == UNNUMBERED));
        }
    }

    /// The number of an earlier location that equals this node. Otherwise a location is noted under the next number.
    fn equal_location(&mut self, node: Node<'a>) -> Option<u32> {
        let (module, nodes) = (self.module, &self.numbers.nodes);
        let key = location_key(module, node)?;
        let hash = self.hasher.hash_one(key) as u32;
        let spread = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let key_of = |number: u32| location_key(module, module.metadata.node(nodes[number as usize])?);
        let is_equal = |&(number, other): &(u32, u32)| other == hash && key_of(number) == Some(key);
        match self.locations.entry(spread(hash), is_equal, |&(_, hash)| spread(hash)) {
            Entry::Occupied(entry) => Some(entry.get().0),
            Entry::Vacant(entry) => {
                entry.insert((nodes.len() as u32, hash));
                None
            }
        }
    }
}

#[inline]
fn location_key<'a>(module: &Module, node: Node<'a>) -> Option<LocationKey<'a>> {
    match (node.kind, node.references) {
        _ if node.distinct => None,
        (NodeKind::Location, references) => {
            let place = [node.number(Field::Line), node.number(Field::Column)];
            Some((references, place, node.numbers.get(2..).unwrap_or_default()))
        }
        (NodeKind::Tuple, [line, column, references @ ..]) if !module.release.has(Feature::MetadataApartFromValues) => {
            let number = |id: &Option<MdId>| {
                module.as_u64(module.metadata.value((*id)?).filter(|&value| module.type_of(value) == TypeId::I32)?)
            };
            (references.len() == 2).then_some((references, [number(line)?, number(column)?], &[]))
        }
        _ => None,
    }
}
