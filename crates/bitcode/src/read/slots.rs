//! What the numbers of metadata stand for, in a module or in a function.

use std::hint::select_unpredictable;
use std::ops::Range;

use llconv_ir::{Id, Md, MdId, Metadata, Value};

use crate::error::{OrError, Result, ensure};

#[derive(Clone, Copy)]
pub(super) enum Slot {
    /// Not seen yet.
    Empty,
    /// A node or string.
    Metadata(MdId),
    Constant(MdId, Value),
    /// A function's own value, by its number, which may not be defined yet.
    Value(u32),
    /// For [`MetadataScope::list`].
    List(u32),
}

impl Slot {
    /// None for what is local.
    pub(super) fn id(self) -> Option<MdId> {
        if let Slot::Metadata(id) | Slot::Constant(id, _) = self { Some(id) } else { None }
    }

    /// A number that does not fit is as undefined as the highest that does.
    pub(super) fn value(number: u64) -> Slot {
        Slot::Value(number.min(PAYLOAD.into()) as u32)
    }
}

// Most references miss the processor's cache, so a slot is stored in 32 bits. Zero is an empty one.
const LOCAL: u32 = 1 << 31;
/// A constant, or with [`LOCAL`] a list.
const INDIRECT: u32 = 1 << 30;
/// A number, or the index of an id plus one.
const PAYLOAD: u32 = INDIRECT - 1;

#[inline(always)]
fn pack(id: MdId) -> u32 {
    (id.index() as u32 + 1) & PAYLOAD
}

#[inline(always)]
fn id_of(word: u32) -> Option<MdId> {
    let index = (word & !INDIRECT).wrapping_sub(1);
    (index < PAYLOAD).then(|| MdId::new(index as usize))
}

pub(super) const UNDEFINED: &str = "a reference to metadata that does not exist";

/// The metadata that a module or a function numbers.
#[derive(Default)]
pub(super) struct MetadataScope {
    first: usize,
    /// Past `defined` come the forward references.
    slots: Vec<u32>,
    defined: usize,
    /// Each with the position of its slot, in order.
    constants: Vec<(usize, Value)>,
    pub(super) list_elements: Vec<Slot>,
    lists: Vec<Range<usize>>,
}

impl MetadataScope {
    /// A scope whose numbers start at `first`.
    pub(super) fn after(first: usize) -> MetadataScope {
        MetadataScope { first, ..MetadataScope::default() }
    }

    /// How many numbers it has given.
    pub(super) fn count(&self) -> usize {
        self.defined
    }

    /// Where a list is in [`MetadataScope::list_elements`].
    pub(super) fn list(&self, list: u32) -> Range<usize> {
        self.lists[list as usize].clone()
    }

    pub(super) fn constants_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.constants.iter_mut().map(|(_, constant)| constant)
    }

    /// The scope that has a number, the position there, and what is stored.
    #[inline(always)]
    fn find<'s>(&'s self, outer: &'s MetadataScope, number: u64) -> (&'s MetadataScope, usize, u32) {
        let scope = select_unpredictable(number < self.first as u64, outer, self);
        let position = usize::try_from(number.wrapping_sub(scope.first as u64)).unwrap_or(usize::MAX);
        (scope, position, scope.slots.get(position).copied().unwrap_or(0))
    }

    /// Looks a number up here or, before this scope, in `outer`.
    #[inline]
    pub(super) fn get(&self, outer: &MetadataScope, number: u64) -> Slot {
        let (scope, position, word) = self.find(outer, number);
        match (id_of(word), word & INDIRECT != 0) {
            (Some(id), false) => Slot::Metadata(id),
            (Some(id), true) => {
                let found = scope.constants.binary_search_by_key(&position, |constant| constant.0);
                found.map_or(Slot::Empty, |index| Slot::Constant(id, scope.constants[index].1))
            }
            (None, _) if word & LOCAL == 0 => Slot::Empty,
            (None, false) => Slot::Value(word & PAYLOAD),
            (None, true) => Slot::List(word & PAYLOAD),
        }
    }

    /// As [`MetadataScope::get`], for a node, string or constant.
    #[inline(always)]
    pub(super) fn id(&self, outer: &MetadataScope, number: u64) -> Option<MdId> {
        id_of(self.find(outer, number).2)
    }

    /// An id for a number whose record is still to come, and is among the first `reach` of this scope.
    pub(super) fn reserve(&mut self, metadata: &mut Metadata, number: u64, reach: usize) -> Result<MdId> {
        let position = number.checked_sub(self.first as u64).filter(|&position| position < reach as u64);
        let (position, id) = (position.or_error(UNDEFINED)? as usize, metadata.reserve());
        self.slots.resize(self.slots.len().max(position + 1), 0);
        self.slots[position] = pack(id);
        Ok(id)
    }

    pub(super) fn check_references(&self) -> Result<()> {
        ensure(self.slots.len() == self.defined, UNDEFINED)
    }

    /// For a module's scope.
    pub(super) fn check_finished(&self) -> Result<()> {
        self.check_references()?;
        ensure(self.slots.iter().all(|&word| id_of(word).is_some()), "a function's own metadata outside any function")
    }

    /// Gives the next number to a node, string or constant.
    #[inline(always)]
    pub(super) fn define(&mut self, metadata: &mut Metadata, contents: Md<'_>) {
        let id = match self.slots.get(self.defined).and_then(|&word| id_of(word)) {
            Some(reserved) => {
                metadata.define(reserved, contents);
                reserved
            }
            None => metadata.add(contents),
        };
        self.define_slot(if let Md::Value(value) = contents { Slot::Constant(id, value) } else { Slot::Metadata(id) });
    }

    pub(super) fn define_list(&mut self, elements: &[Slot]) {
        let start = self.list_elements.len();
        self.list_elements.extend(elements);
        self.define_slot(Slot::List(self.lists.len() as u32));
        self.lists.push(start..self.list_elements.len());
    }

    /// Gives the next number to anything. A node that referred ahead to something local keeps an empty tuple.
    #[inline(always)]
    pub(super) fn define_slot(&mut self, slot: Slot) {
        let word = match slot {
            Slot::Empty => 0,
            Slot::Metadata(id) => pack(id),
            Slot::Constant(id, constant) => {
                self.constants.push((self.defined, constant));
                INDIRECT | pack(id)
            }
            Slot::Value(number) => LOCAL | number,
            Slot::List(list) => LOCAL | INDIRECT | list,
        };
        match self.slots.get_mut(self.defined) {
            Some(reserved) => *reserved = word,
            None => self.slots.push(word),
        }
        self.defined += 1;
    }
}
