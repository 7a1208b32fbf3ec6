//! Numbers unnamed globals, attribute groups and metadata nodes in the order in which LLVM meets them.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use llconv_ir::{
    Arena, AttributeSetId, Body, Feature, Field, GlobalId, Id, IdTable, MdId, Module, Node, NodeKind, Position, TypeId,
};

use crate::dialect::Syntax;

pub(super) const UNNUMBERED: u32 = u32::MAX;

/// A number that one thread sets while others print with those that it has set before.
pub(super) struct Number(AtomicU32);

impl Number {
    fn table<I>(len: usize) -> Arena<I, Number> {
        (0..len).map(|_| Number(UNNUMBERED.into())).collect()
    }

    #[inline]
    pub fn get(&self) -> u32 {
        self.0.load(Relaxed)
    }

    #[inline]
    fn set(&self, number: usize) {
        self.0.store(number as u32, Relaxed);
    }
}

pub(super) struct Numbers {
    pub of_globals: Arena<GlobalId, u32>,
    pub of_groups: Arena<AttributeSetId, Number>,
    pub of_nodes: Arena<MdId, Number>,
}

impl Numbers {
    /// `globals` are in the order in which they are printed. Groups and nodes get their numbers from a [`Walk`].
    pub fn new(module: &Module, globals: &[GlobalId]) -> Numbers {
        let mut of_globals = Arena::filled(module.globals.count(), UNNUMBERED);
        for (number, &id) in globals.iter().filter(|&&id| module.globals[id].name().is_empty()).enumerate() {
            of_globals[id] = number as u32;
        }
        let of_groups = Number::table(module.attributes.set_ids().len());
        Numbers { of_globals, of_groups, of_nodes: Number::table(module.metadata.count()) }
    }
}

pub(super) struct Walk<'a> {
    module: &'a Module,
    pub numbers: Arc<Numbers>,
    /// By their numbers.
    pub groups: Vec<AttributeSetId>,
    pub nodes: Vec<MdId>,
    /// The nodes that have yet to get a number. Strings, values and what is printed inline never do.
    is_due: Arena<MdId, bool>,
    pending: Vec<MdId>,
    /// The number of each location that is not distinct. Each body starts a table, to keep them small.
    locations: Vec<LocationTable>,
    /// By inlining site or else scope, one more than the position of the table that has all locations in it.
    table_numbers: Arena<MdId, u32>,
}

struct LocationTable {
    /// The first number that was given since it was started.
    first: usize,
    /// Other bodies hardly ever need it, so the next takes its room. It is then made again if need be.
    numbers: Option<IdTable<u32>>,
}

/// What tells locations apart: scope and inlining site, and two numbers for all else.
type LocationKey = ([Option<MdId>; 2], [u64; 2]);

impl<'a> Walk<'a> {
    /// Numbers all but what only functions' attachments and bodies use.
    pub fn start(module: &'a Module, globals: &[GlobalId], numbers: Arc<Numbers>) -> Walk<'a> {
        let (locations, table_numbers) =
            (vec![LocationTable { first: 0, numbers: None }], Arena::filled(module.metadata.count(), 0));
        let (groups, nodes, pending) = Default::default();
        let inline = module.release.has(Syntax::InlineExpressions).then_some(NodeKind::Expression);
        let is_due = module.metadata.node_kinds().map(|kind| kind.is_some() & (kind != inline)).collect();
        let mut walk = Walk { module, numbers, groups, nodes, is_due, pending, locations, table_numbers };
        for global in globals.iter().map(|&id| &module.globals[id]) {
            if let Some(function) = global.function() {
                walk.group(module.attributes[function.attributes].function);
            } else {
                global.attachments.iter().for_each(|attachment| walk.node(attachment.node));
                walk.group(global.variable().map_or(AttributeSetId::EMPTY, |variable| variable.attributes));
            }
        }
        module.metadata.named.iter().flat_map(|named| &named.operands).flatten().for_each(|&id| walk.node(id));
        walk
    }

    /// Numbers the rest of what the text of a global mentions. They must come in order.
    pub fn global(&mut self, id: GlobalId) {
        let global = &self.module.globals[id];
        global.attachments.iter().for_each(|attachment| self.node(attachment.node));
        global.body().into_iter().for_each(|body| self.body(body));
    }

    fn body(&mut self, body: &Body) {
        let mut numbers = self.locations.last_mut().and_then(|last| last.numbers.take()).unwrap_or_default();
        let has_locations = body.insts.values().last().is_some_and(|inst| inst.location.is_some());
        numbers.reset(if has_locations { body.insts.len() } else { 0 });
        self.locations.push(LocationTable { first: self.nodes.len(), numbers: Some(numbers) });
        for &id in body.layout.iter().flat_map(|&block| &body.blocks[block].insts[..]) {
            let inst = &body[id];
            // Only a module that is not valid has metadata elsewhere.
            if inst.op.may_use_metadata() {
                body.for_each_use(id, |operand| operand.as_metadata().into_iter().for_each(|node| self.node(node)));
                inst.op
                    .call()
                    .into_iter()
                    .for_each(|call| self.group(self.module.attributes[call.attributes].function));
            }
            if let Some(location) = inst.location {
                self.node(location);
            }
            body.attachments(id).iter().for_each(|attachment| self.node(attachment.node));
        }
    }

    fn group(&mut self, set: AttributeSetId) {
        let (number, groups) = (&self.numbers.of_groups[set], &mut self.groups);
        if set != AttributeSetId::EMPTY
            && number.get() == UNNUMBERED
            && self.module.release.has(Feature::AttributeGroups)
        {
            number.set(groups.len());
            groups.push(set);
        }
    }

    #[inline]
    fn node(&mut self, root: MdId) {
        if self.is_due[root] {
            self.enter(root);
            while let Some(id) = self.pending.pop() {
                if self.is_due[id] {
                    self.enter(id);
                }
            }
        }
    }

    fn enter(&mut self, id: MdId) {
        let release = self.module.release;
        self.is_due[id] = false;
        let Some(node) = self.module.metadata.node(id) else { return };
        if let Some(number) = self.equal_location(node) {
            self.numbers.of_nodes[id].set(number as usize);
            return;
        }
        self.numbers.of_nodes[id].set(self.nodes.len());
        self.nodes.push(id);
        if node.kind == NodeKind::Subprogram && release.has(Syntax::ContainingTypeFirst) {
            use Field::*;
            let order = [File, Scope, Type, ContainingType, Unit, TemplateParams, Declaration, RetainedNodes];
            self.pending.extend(order.iter().rev().filter_map(|&field| node.reference(field)));
        } else {
            // Most references are null or numbered. They are passed over without a branch.
            let mut top = self.pending.len();
            self.pending.resize(top + node.references.len(), id);
            let (pending, is_due) = (&mut self.pending[..], self.is_due.values());
            for reference in node.references.iter().rev().map(|reference| reference.unwrap_or(id)) {
                pending[top] = reference;
                top += usize::from(is_due[reference.index()]);
            }
            self.pending.truncate(top);
        }
    }

    /// The number of an earlier location that equals this node. Otherwise a location is noted under the next number.
    fn equal_location(&mut self, node: Node<'a>) -> Option<u32> {
        let (module, nodes) = (self.module, &self.nodes);
        let key = location_key(module, node)?;
        let (table_numbers, table_count) = (&mut self.table_numbers, self.locations.len() as u32);
        let table = key.0[1].or(key.0[0]).map_or(1, |id| {
            table_numbers[id] = if table_numbers[id] == 0 { table_count } else { table_numbers[id] };
            table_numbers[id]
        }) as usize;
        let key_of = |number: u32| location_key(module, module.metadata.node(nodes[number as usize])?);
        let note = |numbers: &mut IdTable<u32>, key: LocationKey, next: u32| {
            let packed = |id: Option<MdId>| id.map_or(u32::MAX, |id| id.index() as u32);
            let hashed = (packed(key.0[0]), packed(key.0[1]), key.1[0], key.1[1]);
            let found = numbers.find(hashed, |number| key_of(number) == Some(key));
            found.map_err(|vacancy| numbers.insert(vacancy, next)).ok()
        };
        let given = self.locations[table - 1].first..self.locations.get(table).map_or(nodes.len(), |next| next.first);
        let numbers = self.locations[table - 1].numbers.get_or_insert_with(|| {
            let mut numbers = IdTable::default();
            for number in given.map(|number| number as u32) {
                key_of(number).map(|key| note(&mut numbers, key, number));
            }
            numbers
        });
        note(numbers, key, nodes.len() as u32)
    }
}

#[inline(always)]
fn location_key(module: &Module, node: Node<'_>) -> Option<LocationKey> {
    match (node.kind, node.references) {
        _ if node.distinct => None,
        (NodeKind::Location, &[scope, site]) => {
            Some(([scope, site], [0, 1].map(|index| node.numbers.get(index).copied().unwrap_or(0))))
        }
        (NodeKind::Tuple, &[line, column, scope, site]) if !module.release.has(Feature::MetadataApartFromValues) => {
            let number = |id: Option<MdId>| {
                module.as_u64(module.metadata.value(id?).filter(|&value| module.type_of(value) == TypeId::I32)?)
            };
            let (line, column) = (number(line)?, number(column)?);
            let position = Position::new(line, column, false, 0);
            (position.column() == column).then_some(([scope, site], [position.bits(), 0]))
        }
        _ => None,
    }
}
