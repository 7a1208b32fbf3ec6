//! Metadata, stored flat. Nodes are not uniqued: LLVM merges equal ones as it reads them.

use std::num::NonZeroU32;
use std::sync::Arc;

use crate::layered::Share;
use crate::metadata_kinds::Kinds;
use crate::paged::{PAGE, Page, Paged, Pool, Run};
use crate::{Arena, Draft, Field, Id, IdMap, KindId, Location, Md, Node, NodeKind, NumberSlot, Slot, Value, parallel};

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

#[derive(Clone, Copy, Debug, PartialEq)]
enum Entry {
    String(Run),
    Value(u32),
    Node {
        kind: NodeKind,
        distinct: bool,
        references: Run,
        numbers: Run,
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

/// Looks at many classes at once, since few are wanted or they lie together.
fn ids_where(classes: &Arena<MdId, Class>, wanted: impl Fn(Class) -> bool) -> impl Iterator<Item = MdId> {
    const AT_ONCE: usize = u32::BITS as usize;
    classes.values().chunks(AT_ONCE).enumerate().flat_map(move |(position, chunk)| {
        let has_any = chunk.iter().fold(false, |any, &class| any | wanted(class));
        let bits = || chunk.iter().rev().fold(0, |bits: u32, &class| bits << 1 | u32::from(wanted(class)));
        let mut left = if has_any { bits() } else { 0 };
        std::iter::from_fn(move || {
            let first = NonZeroU32::new(left)?.trailing_zeros() as usize;
            left &= left - 1;
            Some(MdId::new(position * AT_ONCE + first))
        })
    })
}

/// An empty tuple.
impl Default for Entry {
    #[inline]
    fn default() -> Entry {
        Entry::Node { kind: NodeKind::Tuple, distinct: false, references: Run::default(), numbers: Run::default() }
    }
}

impl Entry {
    #[inline(always)]
    fn location(location: &Location) -> Entry {
        let numbers = [location.position.bits(), location.atom_group];
        Entry::Location { distinct: false, references: [Some(location.scope), location.inlined_at], numbers }
    }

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

/// Locations that one thread gathers, for [`Metadata::append_locations`].
#[derive(Default)]
pub struct Locations(Paged<Entry>);

impl Locations {
    #[inline]
    pub fn count(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn push(&mut self, location: &Location) {
        self.0.push(Entry::location(location));
    }

    pub fn truncate(&mut self, count: usize) {
        self.0.resize(count);
    }
}

/// All metadata of a module. Translation leaves unused nodes behind, so output holds only what is reachable.
#[derive(Clone, Debug, Default)]
pub struct Metadata {
    pub named: Vec<NamedMetadata>,
    pub(crate) kinds: Kinds,
    entries: Paged<Entry>,
    classes: Arena<MdId, Class>,
    references: Pool<Option<MdId>>,
    numbers: Pool<u64>,
    bytes: Pool<u8>,
    wrapped: IdMap<Value, MdId>,
    /// Whether any location may have no scope.
    may_lack_scopes: bool,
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
        match all.entries[id.index()] {
            Entry::String(run) => Md::String(all.bytes.get(run)),
            Entry::Value(bits) => Md::Value(Value::from_bits(bits)),
            Entry::Node { kind, distinct, references, numbers } => Md::Node(Node {
                kind,
                distinct,
                references: all.references.get(references),
                numbers: all.numbers.get(numbers),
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

    /// Brings some metadata into the processor's cache. In one short loop, the waits for memory overlap.
    pub fn prefetch(&self, ids: &[MdId]) {
        let ends = |node: Node<'_>| {
            u64::from(matches!(node.references.first(), Some(None))) ^ node.numbers.first().unwrap_or(&0)
        };
        std::hint::black_box(ids.iter().fold(0, |all, &id| all ^ self.node(id).map_or(0, ends)));
    }

    /// None for a string or value.
    #[inline]
    pub fn node_kind(&self, id: MdId) -> Option<NodeKind> {
        if let Class::Node(kind) = self.contents().classes[id] { Some(kind) } else { None }
    }

    /// [`Metadata::node_kind`] of each id.
    #[inline]
    pub fn node_kinds(&self) -> impl Iterator<Item = Option<NodeKind>> + '_ {
        self.contents()
            .classes
            .values()
            .iter()
            .map(|&class| if let Class::Node(kind) = class { Some(kind) } else { None })
    }

    #[inline]
    pub fn is_string(&self, id: MdId) -> bool {
        self.contents().classes[id] == Class::String
    }

    #[inline]
    pub fn string(&self, id: MdId) -> Option<&[u8]> {
        let all = self.contents();
        if let Entry::String(run) = all.entries[id.index()] { Some(all.bytes.get(run)) } else { None }
    }

    #[inline]
    pub fn value(&self, id: MdId) -> Option<Value> {
        if let Entry::Value(bits) = self.contents().entries[id.index()] { Some(Value::from_bits(bits)) } else { None }
    }

    /// The references of a node of this kind. That is quicker than a view of the whole node.
    #[inline(always)]
    pub fn references_of(&self, id: MdId, wanted: NodeKind) -> Option<&[Option<MdId>]> {
        let all = self.contents();
        match all.entries[id.index()] {
            Entry::Node { kind, references, .. } if kind == wanted => Some(all.references.get(references)),
            Entry::Location { ref references, .. } if wanted == NodeKind::Location => Some(references),
            _ => None,
        }
    }

    /// Whether it is a location with a scope. Mostly its kind tells, which spares a wait for memory.
    #[inline(always)]
    pub fn is_scoped_location(&self, id: MdId) -> bool {
        match self.contents().may_lack_scopes {
            false => self.node_kind(id) == Some(NodeKind::Location),
            true => matches!(self.references_of(id, NodeKind::Location), Some([Some(_scope), ..])),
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
        self.contents().classes.ids()
    }

    /// The nodes of one kind.
    pub fn ids_of(&self, kind: NodeKind) -> impl Iterator<Item = MdId> + '_ {
        ids_where(&self.contents().classes, move |class| class == Class::Node(kind))
    }

    #[inline(always)]
    fn push(&mut self, entry: Entry) -> MdId {
        self.entries.push(entry);
        self.classes.push(entry.class())
    }

    /// Adds a location that is not distinct.
    #[inline]
    pub fn add_location(&mut self, location: &Location) -> MdId {
        self.push(Entry::location(location))
    }

    /// Gives the index of the first, which the others follow. Many are not copied, and then unused ids precede them.
    pub fn append_locations(&mut self, Locations(locations): Locations) -> usize {
        let count = locations.len();
        if count < 2 * PAGE {
            (0..count).for_each(|index| self.entries.push(locations[index]));
        } else {
            self.entries.append_pages(locations, 0);
        }
        let first = self.entries.len() - count;
        self.classes.extend_to(first, Entry::default().class());
        self.classes.extend_to(first + count, Class::Node(NodeKind::Location));
        first
    }

    #[inline(always)]
    fn replace(&mut self, id: MdId, entry: Entry) {
        (self.classes[id], self.entries[id.index()]) = (entry.class(), entry);
    }

    #[inline(always)]
    fn store(&mut self, metadata: Md<'_>) -> Entry {
        match metadata {
            Md::String(string) => Entry::String(self.bytes.add(string)),
            Md::Value(value) => Entry::Value(value.bits()),
            Md::Node(Node { kind: NodeKind::Location, distinct, references: &[scope, site], numbers }) => {
                self.may_lack_scopes |= scope.is_none();
                let numbers = [0, 1].map(|index| numbers.get(index).copied().unwrap_or(0));
                Entry::Location { distinct, references: [scope, site], numbers }
            }
            Md::Node(Node { kind, distinct, references, numbers }) => {
                self.may_lack_scopes |= kind == NodeKind::Location;
                Entry::Node {
                    kind,
                    distinct,
                    references: self.references.add(references),
                    numbers: self.numbers.add(numbers),
                }
            }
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
        self.push(Entry::default())
    }

    /// Replaces what an id stands for, and so changes it for all that refer to it.
    #[inline]
    pub fn define(&mut self, id: MdId, metadata: Md<'_>) {
        let entry = self.store(metadata);
        self.replace(id, entry);
    }

    /// Reserves at least so many ids, the first that it has, for [`Metadata::absorb`]. They take no memory yet.
    pub fn reserve_shared(&mut self, count: usize) {
        self.entries.resize(count.next_multiple_of(PAGE));
        self.classes.extend_to(self.entries.len(), Entry::default().class());
    }

    /// Takes the nodes, strings and values of `other`. Both have [reserved](Metadata::reserve_shared) `shared` ids,
    /// and at most one has defined each. The other ids of `other` change.
    pub fn absorb(&mut self, mut other: Metadata, shared: usize) {
        let shared = shared.next_multiple_of(PAGE);
        let distance = self.count().next_multiple_of(PAGE) - shared;
        let renumber = |references: &mut [Option<MdId>]| {
            let moved = |id: MdId| MdId::new(id.index() + if id.index() < shared { 0 } else { distance });
            references.iter_mut().for_each(|reference| *reference = reference.map(moved));
        };
        parallel::map_runs(other.references.pages_mut(), Vec::len, |run| {
            run.iter_mut().for_each(|page| renumber(page))
        });
        let pages_before = [
            self.bytes.append(other.bytes),
            self.references.append(other.references),
            self.numbers.append(other.numbers),
        ];
        let relocate = |entry: &mut Entry| match entry {
            Entry::String(bytes) => bytes.page += pages_before[0],
            Entry::Node { references, numbers, .. } => {
                references.page += pages_before[1];
                numbers.page += pages_before[2];
            }
            Entry::Location { references, .. } => renumber(references),
            Entry::Value(_) => {}
        };
        let in_run =
            |run: &mut [Page<Entry>]| run.iter_mut().flatten().for_each(|page| page.iter_mut().for_each(relocate));
        parallel::map_runs(other.entries.pages_mut(), |_| PAGE, in_run);

        let (first_classes, last_classes) = other.classes.values().split_at(shared);
        let pages = self.entries.pages_mut().iter_mut().zip(other.entries.pages_mut());
        let classes = self.classes.values_mut().chunks_mut(PAGE).zip(first_classes.chunks(PAGE));
        for ((own, theirs), (own_classes, their_classes)) in pages.zip(classes) {
            let Some(mut theirs) = theirs.take() else { continue };
            own_classes.copy_from_slice(their_classes);
            let defined =
                own.iter().flat_map(|page| page.iter().enumerate()).filter(|(_, it)| **it != Entry::default());
            defined.for_each(|(index, &entry)| (theirs[index], own_classes[index]) = (entry, entry.class()));
            *own = Some(theirs);
        }
        self.classes.extend_to(shared + distance, Entry::default().class());
        last_classes.iter().for_each(|&class| _ = self.classes.push(class));
        self.entries.append_pages(other.entries, shared / PAGE);
        self.may_lack_scopes |= other.may_lack_scopes;
    }

    /// A node's references, to edit in place; none for a string or value.
    #[inline]
    pub fn references_mut(&mut self, id: MdId) -> &mut [Option<MdId>] {
        match self.entries[id.index()] {
            Entry::Node { references, .. } => self.references.get_mut(references),
            Entry::Location { ref mut references, .. } => {
                self.may_lack_scopes = true;
                references
            }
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
        let clear = |run: &mut [Page<Entry>]| {
            let mut counts = vec![0; slots.len()];
            for entry in run.iter_mut().flatten().flat_map(|entries| entries.iter_mut()) {
                let Entry::Location { numbers, .. } = entry else { continue };
                for (slot, count) in slots.iter().zip(&mut counts) {
                    *count += u64::from(slot.read(numbers) != 0);
                    numbers[slot.index()] = slot.within(numbers[slot.index()], 0);
                }
            }
            counts
        };
        let pages = if slots.is_empty() { &mut [] } else { self.entries.pages_mut() };
        let runs = parallel::map_runs(pages, |_| PAGE, clear);
        (0..slots.len()).map(|position| runs.iter().map(|counts| counts[position]).sum()).collect()
    }

    #[inline(always)]
    fn replace_number(&mut self, id: MdId, slot: NumberSlot, number: u64) -> u64 {
        let replace = |words: &mut [u64]| {
            let old = slot.read(words);
            words.get_mut(slot.index()).into_iter().for_each(|word| *word = slot.within(*word, number));
            old
        };
        match &mut self.entries[id.index()] {
            Entry::Location { numbers, .. } => replace(numbers),
            Entry::Node { numbers, .. } => {
                if number != 0 && slot.index() >= numbers.len as usize {
                    let mut longer = self.numbers.get(*numbers).to_vec();
                    longer.resize(slot.index() + 1, 0);
                    *numbers = self.numbers.add(&longer);
                }
                let words = self.numbers.get_mut(*numbers);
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
        ids_where(&self.contents().classes, |class| class == Class::Value).filter_map(|id| self.value(id))
    }

    /// Replaces each wrapped constant or global.
    pub fn map_values(&mut self, map: impl Fn(Value) -> Value) {
        self.wrapped.clear();
        for id in ids_where(&self.classes, |class| class == Class::Value) {
            if let Entry::Value(bits) = &mut self.entries[id.index()] {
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
