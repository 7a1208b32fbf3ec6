//! Decides which metadata goes in which block, and in what order.

use llconv_ir::{Arena, GlobalId, Id, Md, MdId, Module, NodeKind, Value};

use crate::format::Format;
use crate::node_layouts::{Cell, LAYOUTS};

/// The block that holds some metadata: the module's, or that of the only function that reaches it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Owner(u32);

impl Owner {
    const UNUSED: Owner = Owner(u32::MAX);
    pub(super) const MODULE: Owner = Owner(0);

    /// By the function's position among those with bodies.
    pub(super) fn function(index: usize) -> Owner {
        Owner(index as u32 + 1)
    }
}

/// Strings come first because one record holds them all, then what readers resolve most cheaply.
const CLASSES: usize = 4;
const STRING: u8 = 0;
const VALUE: u8 = 1;
const DISTINCT: u8 = 2;
const UNIQUED: u8 = 3;

#[derive(Default)]
pub(super) struct MetadataOrder {
    /// All that is used, by owner and then by class.
    ordered: Vec<MdId>,
    /// Where each owner's run starts, and last where they end.
    starts: Vec<u32>,
    /// Each number plus one, by [`position`].
    numbers: Vec<u32>,
}

/// Null comes first. Whether a field is null is hard to predict, and this takes no branch on it.
#[inline(always)]
fn position(id: Option<MdId>) -> usize {
    id.map_or(0, |id| id.index() + 1)
}

impl MetadataOrder {
    pub(super) fn is_empty(&self) -> bool {
        self.ordered.is_empty()
    }

    pub(super) fn owned_by(&self, owner: Owner) -> &[MdId] {
        match self.starts.get(owner.0 as usize..) {
            Some(&[start, end, ..]) => &self.ordered[start as usize..end as usize],
            _ => &[],
        }
    }

    pub(super) fn module_count(&self) -> u64 {
        self.owned_by(Owner::MODULE).len() as u64
    }

    #[inline]
    pub(super) fn number(&self, id: MdId) -> u64 {
        self.optional(Some(id)).saturating_sub(1)
    }

    /// The number plus one, or zero.
    #[inline]
    pub(super) fn optional(&self, id: Option<MdId>) -> u64 {
        self.numbers[position(id)].into()
    }
}

pub(super) struct MetadataWalk<'m> {
    module: &'m Module,
    /// For each kind of node, a bit for each of its references that the release's record leaves out.
    unwritten: [u32; NodeKind::ALL.len()],
    owners: Arena<MdId, Owner>,
    /// Each after what it refers to, as far as cycles allow, with its class.
    found: Vec<(MdId, u8)>,
    /// The constants that it wraps.
    pub(super) values: Vec<Value>,
    function_count: usize,
    /// References still to follow, and below those of each node that node with its class.
    stack: Vec<(MdId, Option<u8>)>,
    /// Distinct nodes wait, so that the uniqued nodes around them stay together.
    deferred: Vec<MdId>,
    moving: Vec<MdId>,
}

impl<'m> MetadataWalk<'m> {
    /// Visits what no function's block holds. `globals` are in the order in which they are written.
    pub(super) fn start(module: &'m Module, globals: &[GlobalId]) -> MetadataWalk<'m> {
        let mut unwritten = [0; NodeKind::ALL.len()];
        for layout in LAYOUTS {
            let written = layout.cells(module.release).filter_map(|cell| match cell {
                Cell::Ref(field) | Cell::Required(field) | Cell::Trailing(field) => layout.kind.reference_slot(field),
                _ => None,
            });
            let all = (1 << layout.kind.reference_order().len()) - 1;
            unwritten[layout.kind as usize] = written.fold(all, |mask, slot| mask & !(1 << slot));
        }
        let owners = Arena::filled(module.metadata.count(), Owner::UNUSED);
        let mut walk = MetadataWalk {
            module,
            unwritten,
            owners,
            found: Vec::new(),
            values: Vec::new(),
            function_count: 0,
            stack: Vec::new(),
            deferred: Vec::new(),
            moving: Vec::new(),
        };
        let bodiless = globals.iter().map(|&id| &module.globals[id]).filter(|global| global.body().is_none());
        let attached = bodiless.flat_map(|global| &global.attachments).map(|attachment| attachment.node);
        let named = module.metadata.named.iter().flat_map(|named| &named.operands).flatten().copied();
        attached.chain(named).for_each(|node| walk.visit(node, Owner::MODULE));
        walk
    }

    /// Visits what the next function with a body mentions.
    pub(super) fn function(&mut self, mentioned: &[MdId]) {
        let has_own = self.module.release.has(Format::FunctionMetadata);
        let owner = if has_own { Owner::function(self.function_count) } else { Owner::MODULE };
        mentioned.iter().for_each(|&id| self.visit(id, owner));
        self.function_count += 1;
    }

    #[inline(always)]
    fn visit(&mut self, id: MdId, owner: Owner) {
        if self.claim(id, owner) {
            self.deferred.push(id);
            self.walk(owner);
        }
    }

    /// Whether it is new. What a second function reaches moves to the module.
    #[inline(always)]
    fn claim(&mut self, id: MdId, owner: Owner) -> bool {
        match self.owners[id] {
            Owner::UNUSED => {
                self.owners[id] = owner;
                return true;
            }
            Owner::MODULE => {}
            other if other == owner => {}
            _ => self.move_to_module(id),
        }
        false
    }

    fn move_to_module(&mut self, root: MdId) {
        let pending = &mut self.moving;
        pending.push(root);
        while let Some(id) = pending.pop() {
            if !matches!(self.owners[id], Owner::UNUSED | Owner::MODULE) {
                self.owners[id] = Owner::MODULE;
                pending.extend(self.module.metadata.node(id).iter().flat_map(|node| node.references).flatten());
            }
        }
    }

    fn walk(&mut self, owner: Owner) {
        while let Some(root) = self.deferred.pop() {
            self.enter(root, owner, true);
            while let Some((id, class)) = self.stack.pop() {
                match class {
                    Some(class) => self.found.push((id, class)),
                    None if self.claim(id, owner) => self.enter(id, owner, false),
                    None => {}
                }
            }
        }
    }

    #[inline(always)]
    fn enter(&mut self, id: MdId, owner: Owner, is_root: bool) {
        if self.module.metadata.is_string(id) {
            return self.found.push((id, STRING));
        }
        let node = match self.module.metadata.get(id) {
            Md::Node(node) if node.distinct && !is_root => return self.deferred.push(id),
            Md::Node(node) => node,
            Md::String(_) => return self.found.push((id, STRING)),
            Md::Value(value) => {
                self.values.push(value);
                return self.found.push((id, VALUE));
            }
        };
        // Most references are null or settled. They are passed over without a branch, and fetched side by side.
        let (mut top, unwritten) = (self.stack.len() + 1, self.unwritten[node.kind as usize]);
        self.stack.resize(top + node.references.len(), (id, Some(if node.distinct { DISTINCT } else { UNIQUED })));
        for (position, reference) in node.references.iter().enumerate().rev() {
            let child = reference.unwrap_or(id);
            let is_open = (self.owners[child] != Owner::MODULE) & (self.owners[child] != owner);
            self.stack[top] = (child, None);
            top += usize::from(is_open & (unwritten.unbounded_shr(position as u32) & 1 == 0));
        }
        self.stack.truncate(top);
    }

    /// Sorts by owner and class, by counting.
    pub(super) fn sorted(&self) -> MetadataOrder {
        let bucket = |&(id, class): &(MdId, u8)| self.owners[id].0 * CLASSES as u32 + u32::from(class);
        let buckets: Vec<u32> = self.found.iter().map(bucket).collect();
        let mut next = vec![0u32; (self.function_count + 1) * CLASSES + 1];
        buckets.iter().for_each(|&bucket| next[bucket as usize + 1] += 1);
        (1..next.len()).for_each(|index| next[index] += next[index - 1]);
        let starts: Vec<u32> = next.iter().copied().step_by(CLASSES).collect();
        let mut ordered: Vec<MdId> = self.found.iter().map(|entry| entry.0).collect();
        let mut numbers = vec![0; self.owners.len() + 1];
        for (&(id, _), bucket) in self.found.iter().zip(buckets) {
            let (place, owner) = (&mut next[bucket as usize], bucket as usize / CLASSES);
            ordered[*place as usize] = id;
            *place += 1;
            // A function's numbers follow the module's.
            numbers[position(Some(id))] = starts[owner.min(1)] + *place - starts[owner];
        }
        MetadataOrder { ordered, starts, numbers }
    }
}
