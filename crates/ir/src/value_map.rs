//! Side tables for values of any kind. A look-up takes no branch on the kind, which a processor cannot predict.

use std::hint::select_unpredictable;
use std::ops::{Index, IndexMut};

use crate::value::TAG_COUNT;
use crate::{Body, GlobalId, Id, Module, Value};

/// Instructions, parameters, blocks, constants and globals, which have the first tags.
const KINDS: usize = 5;

/// Borrows a table for each of those kinds.
pub(crate) struct ValueTables<'t, T>([&'t [T]; TAG_COUNT]);

impl<'t, T> ValueTables<'t, T> {
    #[inline]
    pub(crate) fn new(by_kind: [&'t [T]; KINDS]) -> Self {
        let mut tables = [&[][..]; TAG_COUNT];
        tables[..KINDS].copy_from_slice(&by_kind);
        ValueTables(tables)
    }

    #[inline(always)]
    pub(crate) fn get(&self, value: Value) -> Option<&'t T> {
        self.0[value.tag() as usize].get(value.payload())
    }
}

/// An item for each of a module's constants and globals, and for each instruction, parameter and block of one body.
#[derive(Clone, Default)]
pub struct ValueMap<T> {
    items: Vec<T>,
    /// By tag. For other kinds of value, it is past any end.
    starts: [usize; TAG_COUNT],
    shared_count: usize,
}

impl<T: Copy> ValueMap<T> {
    /// It has no body yet.
    pub fn new(module: &Module, item: impl FnMut(Value) -> T) -> ValueMap<T> {
        let globals = (0..module.globals.count()).map(|index| GlobalId::new(index).into());
        let items: Vec<T> = module.constants.ids().map(Value::from).chain(globals).map(item).collect();
        let mut starts = [usize::MAX / 2; TAG_COUNT];
        (starts[3], starts[4]) = (0, module.constants.count());
        ValueMap { shared_count: items.len(), items, starts }
    }

    /// Gives `item` to all that a body has, in place of the last body's.
    #[inline]
    pub fn enter(&mut self, body: &Body, item: T) {
        let first_param = self.shared_count + body.insts.len();
        self.starts[..3].copy_from_slice(&[self.shared_count, first_param, first_param + body.params.len()]);
        self.items.truncate(self.shared_count);
        self.items.resize(self.starts[2] + body.blocks.len(), item);
    }

    /// None for metadata, groups and indices.
    #[inline(always)]
    pub fn get(&self, value: Value) -> Option<T> {
        self.items.get(self.position(value)).copied()
    }

    /// As [`ValueMap::get`], with no branch on whether it has an item either.
    #[inline(always)]
    pub fn get_or(&self, value: Value, default: T) -> T {
        let position = self.position(value);
        let nearest = self.items.get(position.min(self.items.len().wrapping_sub(1))).copied().unwrap_or(default);
        select_unpredictable(position < self.items.len(), nearest, default)
    }

    #[inline(always)]
    fn position(&self, value: Value) -> usize {
        self.starts[value.tag() as usize] + value.payload()
    }
}

impl<T: Copy> Index<Value> for ValueMap<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, value: Value) -> &T {
        &self.items[self.position(value)]
    }
}

impl<T: Copy> IndexMut<Value> for ValueMap<T> {
    #[inline(always)]
    fn index_mut(&mut self, value: Value) -> &mut T {
        let position = self.position(value);
        &mut self.items[position]
    }
}
