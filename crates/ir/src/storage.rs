//! Dense storage behind typed indices.

use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;
use std::ops::{Index, IndexMut, Range};
use std::sync::Arc;

use hashbrown::HashTable;

use crate::hashing::{Neighbourly, spread};
use crate::layered::{Layered, Share};

/// A typed index.
pub trait Id: Copy + 'static {
    fn new(index: usize) -> Self;
    fn index(self) -> usize;
}

/// A vector indexed by one kind of id.
#[derive(Clone, Debug)]
pub struct Arena<I, T> {
    items: Vec<T>,
    id: PhantomData<I>,
}

impl<I, T> Default for Arena<I, T> {
    fn default() -> Self {
        Arena { items: Vec::new(), id: PhantomData }
    }
}

impl<I, T> FromIterator<T> for Arena<I, T> {
    fn from_iter<S: IntoIterator<Item = T>>(items: S) -> Self {
        Arena { items: items.into_iter().collect(), id: PhantomData }
    }
}

impl<I: Id, T> Arena<I, T> {
    /// A side table with `len` copies of `value`.
    pub fn filled(len: usize, value: T) -> Self
    where
        T: Clone,
    {
        Arena { items: vec![value; len], id: PhantomData }
    }

    #[inline]
    pub fn push(&mut self, item: T) -> I {
        self.items.push(item);
        I::new(self.items.len() - 1)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.items.len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    #[inline]
    pub fn get(&self, id: I) -> Option<&T> {
        self.items.get(id.index())
    }

    /// The ids that exist now. The iterator does not borrow the arena.
    #[inline]
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = I> + ExactSizeIterator + use<I, T> {
        (0..self.items.len()).map(I::new)
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (I, &T)> {
        self.ids().zip(&self.items)
    }

    #[inline]
    pub fn values(&self) -> &[T] {
        &self.items
    }

    #[inline]
    pub fn values_mut(&mut self) -> &mut [T] {
        &mut self.items
    }

    /// Makes it a side table with `len` copies of `value`, keeping its room.
    pub fn refill(&mut self, len: usize, value: T)
    where
        T: Clone,
    {
        self.items.clear();
        self.items.resize(len, value);
    }

    /// Appends copies of `value` until it has `len` items.
    pub(crate) fn extend_to(&mut self, len: usize, value: T)
    where
        T: Clone,
    {
        self.items.resize(len.max(self.items.len()), value);
    }

    /// As [`make_room`].
    #[inline]
    pub(crate) fn make_room(&mut self, additional: usize) {
        make_room(&mut self.items, additional);
    }

    /// As [`take_items`].
    pub(crate) fn take_items(&mut self) -> Self {
        Arena { items: take_items(&mut self.items), id: PhantomData }
    }
}

/// Grows by a quarter where a vector would double. Bodies are many, and mostly grow little.
#[inline(always)]
fn make_room<T>(items: &mut Vec<T>, additional: usize) {
    if items.capacity() - items.len() < additional {
        items.reserve_exact(additional + items.len() / 4 + 2);
    }
}

/// Moves the items into a vector with no spare room. The old one keeps its room, unless a copy would be large.
pub(crate) fn take_items<T>(items: &mut Vec<T>) -> Vec<T> {
    const LARGE_BYTES: usize = 1 << 20;
    let mut taken = Vec::new();
    if size_of_val(&items[..]) >= LARGE_BYTES {
        std::mem::swap(&mut taken, items);
        taken.shrink_to_fit();
    } else {
        taken.reserve_exact(items.len());
        taken.append(items);
    }
    taken
}

impl<I: Id, T> Index<I> for Arena<I, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        &self.items[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for Arena<I, T> {
    #[inline]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.items[id.index()]
    }
}

/// A run of items in a pool.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub(crate) start: u32,
    pub(crate) len: u32,
}

impl Span {
    /// Appends `items` to `pool`.
    #[inline]
    pub(crate) fn append<T: Copy>(pool: &mut Vec<T>, items: &[T]) -> Span {
        let (start, len) = (pool.len(), items.len());
        make_room(pool, len.max(4));
        if let 1..=4 = len {
            // A copy of fixed length needs no branch on `len`, which a processor cannot predict.
            pool.extend_from_slice(&[0, 1, 2, 3].map(|index| items[index.min(len - 1)]));
            pool.truncate(start + len);
        } else {
            pool.extend_from_slice(items);
        }
        Span { start: start as u32, len: len as u32 }
    }

    /// Replaces the items of this span, in place if they fit.
    pub(crate) fn replace<T: Copy>(&mut self, pool: &mut Vec<T>, items: &[T]) {
        if items.len() <= self.len as usize {
            self.len = items.len() as u32;
            pool[self.range()].copy_from_slice(items);
        } else {
            *self = Span::append(pool, items);
        }
    }

    #[inline]
    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

/// Finds ids by keys that are kept elsewhere. It is small, and grows without reading them.
#[derive(Clone, Debug)]
pub struct IdTable<I> {
    /// Each id with the hash of its key.
    table: HashTable<(I, u32)>,
    shared: Option<Arc<HashTable<(I, u32)>>>,
    hasher: Neighbourly,
}

impl<I> Default for IdTable<I> {
    fn default() -> Self {
        IdTable { table: HashTable::new(), shared: None, hasher: Neighbourly::default() }
    }
}

/// Where [`IdTable::find`] would have found a key.
pub struct Vacancy(u32);

impl<I: Copy> IdTable<I> {
    /// `has_key` says whether an id's key equals `key`.
    #[inline]
    pub fn find(&self, key: impl Hash, has_key: impl Fn(I) -> bool) -> Result<I, Vacancy> {
        let hash = self.hasher.hash_one(key) as u32;
        let is_wanted = |&(id, other): &(I, u32)| other == hash && has_key(id);
        let found =
            self.table.find(spread(hash), is_wanted).or_else(|| self.shared.as_ref()?.find(spread(hash), is_wanted));
        found.map(|&(id, _)| id).ok_or(Vacancy(hash))
    }

    #[inline]
    pub fn insert(&mut self, Vacancy(hash): Vacancy, id: I) {
        self.table.insert_unique(spread(hash), (id, hash), |&(_, hash)| spread(hash));
    }

    pub(crate) fn remove(&mut self, key: impl Hash, is_wanted: impl Fn(I) -> bool) {
        let hash = self.hasher.hash_one(key) as u32;
        if let Ok(entry) = self.table.find_entry(spread(hash), |&(id, _)| is_wanted(id)) {
            entry.remove();
        }
    }

    /// Empties it, and leaves about the room for `expected` ids.
    pub fn reset(&mut self, expected: usize) {
        self.table.clear();
        self.table.shrink_to(4 * expected.max(64), |&(_, hash)| spread(hash));
        self.table.reserve(expected, |&(_, hash)| spread(hash));
    }

    pub fn clear(&mut self) {
        // Clearing takes time for the capacity, which one large use must not cost all later ones.
        self.table.shrink_to(4 * self.table.len().max(64), |&(_, hash)| spread(hash));
        self.table.clear();
    }
}

/// An arena in which equal items share an id.
#[derive(Clone, Debug)]
pub(crate) struct Interner<I, T> {
    pub(crate) items: Layered<I, T>,
    table: IdTable<I>,
}

impl<I, T> Default for Interner<I, T> {
    fn default() -> Self {
        Interner { items: Layered::default(), table: IdTable::default() }
    }
}

impl<I: Id, T: Hash + Eq> Interner<I, T> {
    #[inline]
    fn lookup(&self, item: &T) -> Result<I, Vacancy> {
        self.table.find(item, |id| self.items[id] == *item)
    }

    #[inline]
    pub(crate) fn find(&self, item: &T) -> Option<I> {
        self.lookup(item).ok()
    }

    #[inline]
    pub(crate) fn intern(&mut self, item: T) -> I {
        self.lookup(&item).unwrap_or_else(|vacancy| {
            let id = self.items.push(item);
            self.table.insert(vacancy, id);
            id
        })
    }

    /// Makes an item that was pushed past the table findable, unless an equal one is.
    pub(crate) fn register(&mut self, id: I) {
        if let Err(vacancy) = self.lookup(&self.items[id]) {
            self.table.insert(vacancy, id);
        }
    }
}

impl<I: Copy> Share for IdTable<I> {
    fn share(&mut self) {
        self.shared = Some(Arc::new(std::mem::take(&mut self.table)));
    }

    fn reclaim(&mut self) {
        self.table = self.shared.take().map(Arc::unwrap_or_clone).unwrap_or_default();
    }
}

impl<I: Copy, T: Clone> Interner<I, T> {
    pub(crate) fn parts(&mut self) -> [&mut dyn Share; 2] {
        [&mut self.items, &mut self.table]
    }
}
