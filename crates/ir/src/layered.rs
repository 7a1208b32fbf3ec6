//! Storage that threads can share and each add to.

use std::marker::PhantomData;
use std::mem;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use crate::Id;

/// What can be read by several threads while each adds to a copy of its own.
pub(crate) trait Share {
    /// Makes a clone cheap: it shares what there is now, which nothing may change until [`Share::reclaim`].
    fn share(&mut self);

    /// Undoes [`Share::share`], once the clones are gone. Nothing may have been added to this one.
    fn reclaim(&mut self);
}

/// An arena whose first items may be shared with others.
#[derive(Clone, Debug)]
pub(crate) struct Layered<I, T> {
    own: Vec<T>,
    first_own: usize,
    shared: Option<Arc<Vec<T>>>,
    id: PhantomData<I>,
}

impl<I, T> Default for Layered<I, T> {
    fn default() -> Self {
        Layered { own: Vec::new(), first_own: 0, shared: None, id: PhantomData }
    }
}

impl<I: Id, T> Layered<I, T> {
    #[inline]
    pub(crate) fn push(&mut self, item: T) -> I {
        self.own.push(item);
        I::new(self.len() - 1)
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.first_own + self.own.len()
    }

    #[inline]
    pub(crate) fn ids(&self) -> impl DoubleEndedIterator<Item = I> + ExactSizeIterator + use<I, T> {
        (0..self.len()).map(I::new)
    }

    #[inline]
    pub(crate) fn is_own(&self, id: I) -> bool {
        id.index() >= self.first_own
    }

    pub(crate) fn own_mut(&mut self) -> &mut [T] {
        &mut self.own
    }

    pub(crate) fn into_own(self) -> Vec<T> {
        self.own
    }

    #[inline(always)]
    fn shared_item(&self, id: I) -> &T {
        &self.shared.as_deref().map_or(&[][..], Vec::as_slice)[id.index()]
    }
}

impl<I, T: Clone> Share for Layered<I, T> {
    fn share(&mut self) {
        self.first_own = self.own.len();
        self.shared = Some(Arc::new(mem::take(&mut self.own)));
    }

    fn reclaim(&mut self) {
        self.first_own = 0;
        self.own = self.shared.take().map(Arc::unwrap_or_clone).unwrap_or_default();
    }
}

impl<I: Id, T> Index<I> for Layered<I, T> {
    type Output = T;

    /// The check of bounds that any arena needs also tells the two layers apart.
    #[inline(always)]
    fn index(&self, id: I) -> &T {
        match self.own.get(id.index().wrapping_sub(self.first_own)) {
            Some(item) => item,
            None => self.shared_item(id),
        }
    }
}

impl<I: Id, T> IndexMut<I> for Layered<I, T> {
    #[inline]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.own[id.index().wrapping_sub(self.first_own)]
    }
}
