//! Storage that grows by pages. It never moves what it has, and has little spare room, which in huge pages takes memory.

use std::ops::{Index, IndexMut};

/// How many items a page of [`Paged`] has.
pub(crate) const PAGE: usize = 512;

/// A page takes no memory until it is written to.
pub(crate) type Page<T> = Option<Box<[T; PAGE]>>;

/// A list whose items start as their default.
#[derive(Clone, Debug, Default)]
pub(crate) struct Paged<T> {
    pages: Vec<Page<T>>,
    len: usize,
    default: T,
}

impl<T: Copy + Default> Paged<T> {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, item: T) {
        let last = self.len;
        if last.is_multiple_of(PAGE) {
            self.pages.push(None);
        }
        (self[last], self.len) = (item, last + 1);
    }

    pub(crate) fn resize(&mut self, len: usize) {
        (len..self.len).for_each(|index| self[index] = T::default());
        self.len = len;
        self.pages.resize(len.div_ceil(PAGE), None);
    }

    /// Fills the last page with defaults, and takes the pages of `other` from the one at `first` on.
    pub(crate) fn append_pages(&mut self, mut other: Paged<T>, first: usize) {
        self.len = self.pages.len() * PAGE + other.len - first * PAGE;
        self.pages.extend(other.pages.drain(first..));
    }

    /// The last has defaults after its items.
    pub(crate) fn pages_mut(&mut self) -> &mut [Page<T>] {
        &mut self.pages
    }
}

impl<T> Index<usize> for Paged<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        match &self.pages[index / PAGE] {
            Some(page) => &page[index % PAGE],
            None => self.unwritten(),
        }
    }
}

impl<T> Paged<T> {
    #[cold]
    fn unwritten(&self) -> &T {
        &self.default
    }
}

impl<T: Copy + Default> IndexMut<usize> for Paged<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.pages[index / PAGE].get_or_insert_with(new_page)[index % PAGE]
    }
}

#[cold]
#[inline(never)]
fn new_page<T: Copy + Default>() -> Box<[T; PAGE]> {
    Box::new([T::default(); PAGE])
}

/// Where a run of items is in a [`Pool`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Run {
    pub(crate) page: u32,
    start: u32,
    pub(crate) len: u32,
}

/// Runs of items, each within one page.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pool<T> {
    pages: Vec<Vec<T>>,
}

impl<T: Copy> Pool<T> {
    #[inline(always)]
    pub(crate) fn add(&mut self, items: &[T]) -> Run {
        let count = self.pages.len();
        match self.pages.last_mut().filter(|last| last.capacity() - last.len() >= items.len()) {
            Some(last) => {
                let run = Run { page: count as u32 - 1, start: last.len() as u32, len: items.len() as u32 };
                last.extend_from_slice(items);
                run
            }
            None => self.add_in_new_page(items),
        }
    }

    #[cold]
    fn add_in_new_page(&mut self, items: &[T]) -> Run {
        // Small modules need little, and a page that a long run ends may be mostly empty.
        let bytes = 1 << (10 + self.pages.len().min(5));
        self.pages.last_mut().into_iter().for_each(Vec::shrink_to_fit);
        let mut page = Vec::with_capacity(items.len().max(bytes / size_of::<T>()));
        page.extend_from_slice(items);
        self.pages.push(page);
        Run { page: self.pages.len() as u32 - 1, start: 0, len: items.len() as u32 }
    }

    /// Takes the pages of `other`, and says by how much that moves the [`Run::page`] of its runs.
    pub(crate) fn append(&mut self, mut other: Pool<T>) -> u32 {
        let distance = self.pages.len() as u32;
        self.pages.append(&mut other.pages);
        distance
    }

    pub(crate) fn pages_mut(&mut self) -> &mut [Vec<T>] {
        &mut self.pages
    }

    #[inline(always)]
    pub(crate) fn get(&self, Run { page, start, len }: Run) -> &[T] {
        self.pages
            .get(page as usize)
            .and_then(|page| page.get(start as usize..start as usize + len as usize))
            .unwrap_or(&[])
    }

    #[inline(always)]
    pub(crate) fn get_mut(&mut self, Run { page, start, len }: Run) -> &mut [T] {
        let range = start as usize..start as usize + len as usize;
        self.pages.get_mut(page as usize).and_then(|page| page.get_mut(range)).unwrap_or(&mut [])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn appended_pages_start_after_defaults() {
        let list = |items: std::ops::Range<usize>| {
            let mut list = Paged::default();
            items.for_each(|item| list.push(item));
            list
        };
        let mut joined = list(1..PAGE + 9);
        joined.resize(3);
        joined.resize(PAGE + 1);
        joined.append_pages(list(7..2 * PAGE + 9), 1);
        joined.push(1);
        let expected = [vec![1, 2, 3], vec![0; 2 * PAGE - 3], (PAGE + 7..2 * PAGE + 9).collect(), vec![1]].concat();
        assert_eq!((0..joined.len()).map(|index| joined[index]).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn runs_of_any_length_keep_their_items() {
        let items = |len: usize| (len..2 * len).collect::<Vec<_>>();
        let lengths = [0, 1, 127, 1, 0, 100_000, 3, 5000, 0, 2];
        let (mut first, mut second) = (Pool::default(), Pool::default());
        let mut runs = lengths.map(|len| first.add(&items(len))).to_vec();
        let later = lengths.map(|len| second.add(&items(len)));
        let distance = first.append(second);
        runs.extend(later.map(|run| Run { page: run.page + distance, ..run }));
        for (run, len) in runs.into_iter().zip(lengths.repeat(2)) {
            assert_eq!(first.get(run), items(len));
        }
    }
}
