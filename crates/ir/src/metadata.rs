//! Metadata, stored flat. Nodes are not uniqued: LLVM merges equal ones as it reads them.

use std::num::NonZeroU32;
use std::sync::Arc;

use crate::layered::Share;
use crate::metadata_kinds::Kinds;
use crate::{Arena, Field, Id, IdMap, KindId, NodeKind, NumberSlot, Slot, Span, Value, parallel};

/// A metadata node, string or wrapped constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MdId(NonZeroU32);

impl Id for MdId {
    #[inline]
    fn new(index: usize) -> MdId {
        MdId(NonZeroU32::MIN.saturating_add(index as u32))
    }

    #[inline]
    fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attachment {
    pub kind: KindId,
    pub node: MdId,
}

#[derive(Clone, Debug)]
pub struct NamedMetadata {
    pub name: Vec<u8>,
    /// Only 2.7 and 2.8 allow a null operand.
    pub operands: Vec<Option<MdId>>,
}

#[derive(Clone, Copy, Debug)]
pub enum Md<'a> {
    String(&'a [u8]),
    /// A constant or global.
    Value(Value),
    Node(Node<'a>),
}

/// A view of a node. Views are equal when LLVM would merge the nodes, unless they are distinct.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node<'a> {
    pub kind: NodeKind,
    pub distinct: bool,
    /// The elements of a tuple, or the fields that refer to metadata, in the order of LLVM's operands.
    pub references: &'a [Option<MdId>],
    /// The elements of an expression, or the numeric fields without trailing zeros.
    pub numbers: &'a [u64],
}

impl Node<'_> {
    /// None also if this kind of node lacks the field.
    #[inline]
    pub fn reference(&self, field: Field) -> Option<MdId> {
        *self.references.get(self.kind.reference_slot(field)?)?
    }

    /// Zero also if this kind of node lacks the field.
    #[inline]
    pub fn number(&self, field: Field) -> u64 {
        self.kind.number_slot(field).map_or(0, |slot| slot.read(self.numbers))
    }

    /// Whether a field is neither null nor zero.
    #[inline]
    pub fn is_set(&self, slot: Slot) -> bool {
        match slot {
            Slot::Reference(index) => matches!(self.references.get(usize::from(index)), Some(Some(_))),
            Slot::Number(slot) => slot.read(self.numbers) != 0,
            Slot::Missing => false,
        }
    }

    pub fn to_draft(&self) -> Draft {
        Draft {
            kind: self.kind,
            distinct: self.distinct,
            references: self.references.into(),
            numbers: self.numbers.into(),
        }
    }
}

/// A node being put together. Fields that its kind lacks are ignored.
#[derive(Clone, Debug)]
pub struct Draft {
    pub kind: NodeKind,
    pub distinct: bool,
    pub references: Vec<Option<MdId>>,
    pub numbers: Vec<u64>,
}

impl Draft {
    /// With every field null or zero.
    pub fn new(kind: NodeKind) -> Draft {
        let mut draft = Draft { kind, distinct: false, references: Vec::new(), numbers: Vec::new() };
        draft.reset(kind);
        draft
    }

    /// As [`Draft::new`], keeping the allocations.
    #[inline]
    pub fn reset(&mut self, kind: NodeKind) {
        (self.kind, self.distinct) = (kind, false);
        self.references.clear();
        self.references.resize(kind.reference_order().len(), None);
        self.numbers.clear();
    }

    #[inline]
    pub fn set_reference(&mut self, field: Field, target: Option<MdId>) -> &mut Draft {
        if let Some(slot) = self.kind.reference_slot(field) {
            self.references[slot] = target;
        }
        self
    }

    #[inline]
    pub fn set_number(&mut self, field: Field, number: u64) -> &mut Draft {
        if let Some(slot) = self.kind.number_slot(field) {
            slot.write(&mut self.numbers, number);
        }
        self
    }

    #[inline]
    pub fn node(&self) -> Node<'_> {
        let mut numbers = &self.numbers[..];
        while let (false, [rest @ .., 0]) = (self.kind == NodeKind::Expression, numbers) {
            numbers = rest;
        }
        Node { kind: self.kind, distinct: self.distinct, references: &self.references, numbers }
    }
}

#[derive(Clone, Copy, Debug)]
enum Entry {
    String(Span),
    Value(u32),
    Node {
        kind: NodeKind,
        distinct: bool,
        references: Span,
        numbers: Span,
    },
    /// Most nodes are locations, and this way reading one waits for memory only once.
    Location {
        distinct: bool,
        references: [Option<MdId>; 2],
        numbers: [u64; 2],
    },
}

const _: () = assert!(size_of::<Entry>() <= 32);

/// What an entry is, in one byte, so that a search for one kind reads little memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Class {
    String,
    Value,
    Node(NodeKind),
}

impl Entry {
    #[inline(always)]
    fn class(&self) -> Class {
        match *self {
            Entry::String(_) => Class::String,
            Entry::Value(_) => Class::Value,
            Entry::Node { kind, .. } => Class::Node(kind),
            Entry::Location { .. } => Class::Node(NodeKind::Location),
        }
    }
}

/// All metadata of a module. Translation leaves unused nodes behind, so output holds only what is reachable.
#[derive(Clone, Debug, Default)]
pub struct Metadata {
    pub named: Vec<NamedMetadata>,
    pub(crate) kinds: Kinds,
    entries: Arena<MdId, Entry>,
    classes: Arena<MdId, Class>,
    references: Vec<Option<MdId>>,
    numbers: Vec<u64>,
    bytes: Vec<u8>,
    wrapped: IdMap<Value, MdId>,
    /// While bodies are rewritten, all of it is here, to be read only.
    shared: Option<Arc<Metadata>>,
}

impl Share for Metadata {
    fn share(&mut self) {
        self.shared = Some(Arc::new(std::mem::take(self)));
    }

    fn reclaim(&mut self) {
        *self = self.shared.take().map(Arc::unwrap_or_clone).unwrap_or_default();
    }
}

impl Metadata {
    /// Where the contents are.
    #[inline(always)]
    pub(crate) fn contents(&self) -> &Metadata {
        self.shared.as_deref().unwrap_or(self)
    }

    #[inline(always)]
    pub fn get(&self, id: MdId) -> Md<'_> {
        let all = self.contents();
        match all.entries[id] {
            Entry::String(span) => Md::String(&all.bytes[span.range()]),
            Entry::Value(bits) => Md::Value(Value::from_bits(bits)),
            Entry::Node { kind, distinct, references, numbers } => Md::Node(Node {
                kind,
                distinct,
                references: &all.references[references.range()],
                numbers: &all.numbers[numbers.range()],
            }),
            Entry::Location { distinct, ref references, ref numbers } => {
                let len = if numbers[1] != 0 { 2 } else { usize::from(numbers[0] != 0) };
                Md::Node(Node { kind: NodeKind::Location, distinct, references, numbers: &numbers[..len] })
            }
        }
    }

    #[inline(always)]
    pub fn node(&self, id: MdId) -> Option<Node<'_>> {
        if let Md::Node(node) = self.get(id) { Some(node) } else { None }
    }

    /// None for a string or value.
    #[inline]
    pub fn node_kind(&self, id: MdId) -> Option<NodeKind> {
        if let Class::Node(kind) = self.contents().classes[id] { Some(kind) } else { None }
    }

    #[inline]
    pub fn string(&self, id: MdId) -> Option<&[u8]> {
        let all = self.contents();
        if let Entry::String(span) = all.entries[id] { Some(&all.bytes[span.range()]) } else { None }
    }

    #[inline]
    pub fn value(&self, id: MdId) -> Option<Value> {
        if let Entry::Value(bits) = self.contents().entries[id] { Some(Value::from_bits(bits)) } else { None }
    }

    /// The references of a node of this kind. That is quicker than a view of the whole node.
    #[inline(always)]
    pub fn references_of(&self, id: MdId, wanted: NodeKind) -> Option<&[Option<MdId>]> {
        let all = self.contents();
        match all.entries[id] {
            Entry::Node { kind, references, .. } if kind == wanted => Some(&all.references[references.range()]),
            Entry::Location { ref references, .. } if wanted == NodeKind::Location => Some(references),
            _ => None,
        }
    }

    /// The elements of a tuple; none for anything else.
    #[inline]
    pub fn elements(&self, id: MdId) -> &[Option<MdId>] {
        self.references_of(id, NodeKind::Tuple).unwrap_or_default()
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.contents().entries.len()
    }

    #[inline]
    pub fn ids(&self) -> impl Iterator<Item = MdId> + use<> {
        self.contents().entries.ids()
    }

    /// Makes room for this many more ids.
    pub fn make_room(&mut self, additional: usize) {
        self.entries.make_room(additional);
        self.classes.make_room(additional);
    }

    #[inline(always)]
    fn push(&mut self, entry: Entry) -> MdId {
        self.classes.push(entry.class());
        self.entries.push(entry)
    }

    #[inline(always)]
    fn replace(&mut self, id: MdId, entry: Entry) {
        (self.classes[id], self.entries[id]) = (entry.class(), entry);
    }

    #[inline(always)]
    fn store(&mut self, metadata: Md<'_>) -> Entry {
        match metadata {
            Md::String(string) => Entry::String(Span::append(&mut self.bytes, string)),
            Md::Value(value) => Entry::Value(value.bits()),
            Md::Node(Node { kind: NodeKind::Location, distinct, references: &[scope, site], numbers }) => {
                let numbers = [0, 1].map(|index| numbers.get(index).copied().unwrap_or(0));
                Entry::Location { distinct, references: [scope, site], numbers }
            }
            Md::Node(Node { kind, distinct, references, numbers }) => Entry::Node {
                kind,
                distinct,
                references: Span::append(&mut self.references, references),
                numbers: Span::append(&mut self.numbers, numbers),
            },
        }
    }

    #[inline(always)]
    pub fn add(&mut self, metadata: Md<'_>) -> MdId {
        let entry = self.store(metadata);
        self.push(entry)
    }

    #[inline]
    pub fn add_node(&mut self, draft: &Draft) -> MdId {
        self.add(Md::Node(draft.node()))
    }

    pub fn add_string(&mut self, string: &[u8]) -> MdId {
        self.add(Md::String(string))
    }

    pub fn add_tuple(&mut self, elements: &[Option<MdId>]) -> MdId {
        self.add(Md::Node(Node { kind: NodeKind::Tuple, distinct: false, references: elements, numbers: &[] }))
    }

    pub fn add_expression(&mut self, elements: &[u64]) -> MdId {
        self.add(Md::Node(Node { kind: NodeKind::Expression, distinct: false, references: &[], numbers: elements }))
    }

    /// A constant or global as metadata. Asking again gives the same id.
    pub fn wrap(&mut self, value: Value) -> MdId {
        let next = MdId::new(self.entries.len());
        let id = *self.wrapped.entry(value).or_insert(next);
        if id == next { self.push(Entry::Value(value.bits())) } else { id }
    }

    /// As [`Metadata::wrap`], with an id that was reserved.
    pub fn wrap_as(&mut self, id: MdId, value: Value) {
        self.replace(id, Entry::Value(value.bits()));
        self.wrapped.entry(value).or_insert(id);
    }

    /// An id for a forward reference: an empty tuple until it is defined.
    #[inline]
    pub fn reserve(&mut self) -> MdId {
        let empty = Span::default();
        self.push(Entry::Node { kind: NodeKind::Tuple, distinct: false, references: empty, numbers: empty })
    }

    /// Replaces what an id stands for, and so changes it for all that refer to it.
    #[inline]
    pub fn define(&mut self, id: MdId, metadata: Md<'_>) {
        let entry = self.store(metadata);
        self.replace(id, entry);
    }

    /// Defines ids as what some nodes and strings of `other` are. `ids` has the id here for each of those, and for all
    /// that they refer to. The contents of `other` stay where they are, so it should be the larger.
    pub fn absorb(&mut self, mut other: Metadata, ids: &Arena<MdId, Option<MdId>>, moved: &[MdId]) {
        let shift = |span: &mut Span, by: usize| span.start += by as u32;
        for entry in self.entries.values_mut() {
            match entry {
                Entry::String(span) => shift(span, other.bytes.len()),
                Entry::Node { references, numbers, .. } => {
                    shift(references, other.references.len());
                    shift(numbers, other.numbers.len());
                }
                Entry::Value(_) | Entry::Location { .. } => {}
            }
        }
        let renumber = |references: &mut [Option<MdId>]| {
            references.iter_mut().for_each(|reference| *reference = reference.and_then(|id| ids[id]));
        };
        renumber(&mut other.references);
        for (mut entry, id) in moved.iter().filter_map(|&id| Some((other.entries[id], ids[id]?))) {
            if let Entry::Location { references, .. } = &mut entry {
                renumber(references);
            }
            self.replace(id, entry);
        }
        other.references.append(&mut self.references);
        other.numbers.append(&mut self.numbers);
        other.bytes.append(&mut self.bytes);
        (self.references, self.numbers, self.bytes) = (other.references, other.numbers, other.bytes);
    }

    /// A node's references, to edit in place; none for a string or value.
    #[inline]
    pub fn references_mut(&mut self, id: MdId) -> &mut [Option<MdId>] {
        match self.entries[id] {
            Entry::Node { references, .. } => &mut self.references[references.range()],
            Entry::Location { ref mut references, .. } => references,
            _ => &mut [],
        }
    }

    /// Does nothing if the node lacks the field.
    pub fn set_reference(&mut self, id: MdId, field: Field, target: Option<MdId>) {
        if let Some(slot) = self.node_kind(id).and_then(|kind| kind.reference_slot(field)) {
            self.references_mut(id)[slot] = target;
        }
    }

    /// Does nothing if the node lacks the field.
    pub fn set_number(&mut self, id: MdId, field: Field, number: u64) {
        if let Some(slot) = self.node_kind(id).and_then(|kind| kind.number_slot(field)) {
            self.replace_number(id, slot, number);
        }
    }

    /// Zero also if it is no node, or lacks the field.
    #[inline]
    pub fn number(&self, id: MdId, field: Field) -> u64 {
        self.node(id).map_or(0, |node| node.number(field))
    }

    /// Makes a field null or zero, and says whether that changed it.
    #[inline(always)]
    pub fn clear(&mut self, id: MdId, slot: Slot) -> bool {
        match slot {
            Slot::Reference(index) => {
                self.references_mut(id).get_mut(usize::from(index)).and_then(Option::take).is_some()
            }
            Slot::Number(slot) => self.replace_number(id, slot, 0) != 0,
            Slot::Missing => false,
        }
    }

    /// Makes these fields zero in all locations, and counts for each how many that changed.
    pub fn clear_in_locations(&mut self, slots: &[NumberSlot]) -> Vec<u64> {
        let clear = |run: &mut [&mut [Entry]]| {
            let mut counts = vec![0; slots.len()];
            for entry in run.iter_mut().flat_map(|entries| entries.iter_mut()) {
                let Entry::Location { numbers, .. } = entry else { continue };
                for (slot, count) in slots.iter().zip(&mut counts) {
                    *count += u64::from(slot.read(numbers) != 0);
                    numbers[slot.index()] = slot.within(numbers[slot.index()], 0);
                }
            }
            counts
        };
        let mut chunks: Vec<_> = self.entries.values_mut().chunks_mut(1 << 10).filter(|_| !slots.is_empty()).collect();
        let runs = parallel::map_runs(&mut chunks, |entries| entries.len(), clear);
        (0..slots.len()).map(|position| runs.iter().map(|counts| counts[position]).sum()).collect()
    }

    #[inline(always)]
    fn replace_number(&mut self, id: MdId, slot: NumberSlot, number: u64) -> u64 {
        let replace = |words: &mut [u64]| {
            let old = slot.read(words);
            words.get_mut(slot.index()).into_iter().for_each(|word| *word = slot.within(*word, number));
            old
        };
        match &mut self.entries[id] {
            Entry::Location { numbers, .. } => replace(numbers),
            Entry::Node { numbers, .. } => {
                if number != 0 && slot.index() >= numbers.len as usize {
                    let start = self.numbers.len();
                    self.numbers.extend_from_within(numbers.range());
                    self.numbers.resize(start + slot.index() + 1, 0);
                    *numbers = Span { start: start as u32, len: slot.index() as u32 + 1 };
                }
                let words = &mut self.numbers[numbers.range()];
                let old = replace(words);
                if old != number {
                    numbers.len = significant_count(words);
                }
                old
            }
            Entry::String(_) | Entry::Value(_) => 0,
        }
    }

    /// Each wrapped constant or global.
    pub fn values(&self) -> impl Iterator<Item = Value> + '_ {
        self.contents().classes.iter().filter(|(_, class)| **class == Class::Value).filter_map(|(id, _)| self.value(id))
    }

    /// Replaces each wrapped constant or global.
    pub fn map_values(&mut self, map: impl Fn(Value) -> Value) {
        self.wrapped.clear();
        for (id, _) in self.classes.iter().filter(|(_, class)| **class == Class::Value) {
            if let Entry::Value(bits) = &mut self.entries[id] {
                *bits = map(Value::from_bits(*bits)).bits();
            }
        }
    }

    pub fn find_named(&self, name: &[u8]) -> Option<&NamedMetadata> {
        self.contents().named.iter().find(|named| named.name == name)
    }

    /// The operands of the named metadata, which is added if it is missing.
    pub fn named_mut(&mut self, name: &[u8]) -> &mut Vec<Option<MdId>> {
        let position = self.named.iter().position(|named| named.name == name).unwrap_or_else(|| {
            self.named.push(NamedMetadata { name: name.to_vec(), operands: Vec::new() });
            self.named.len() - 1
        });
        &mut self.named[position].operands
    }
}

/// How many numbers there are without trailing zeros.
#[inline]
fn significant_count(numbers: &[u64]) -> u32 {
    numbers.iter().rposition(|&number| number != 0).map_or(0, |last| last as u32 + 1)
}
