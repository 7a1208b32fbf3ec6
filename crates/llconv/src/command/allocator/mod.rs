//! The command's allocator. It takes a fifth off the processor time of a translation, which asks for very many small
//! blocks. Those come from a list for each size. Memory is hardly ever given back to the system, so it is not for a library.

#![allow(unsafe_code, reason = "an allocator cannot do without; docs/speed.md has what it earns")]

mod huge_pages;

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use huge_pages::HugePages;

/// The alignment of small blocks, and the step between their sizes.
const STEP: usize = 16;
const CLASSES: usize = 64;
const CHUNK: Layout = Layout::new::<[Free; (64 << 10) / STEP]>();

/// How many free blocks of one size a thread keeps. It may free what others allocate, so they get the rest.
const BATCH: usize = 256;

/// The start of a block that is not in use.
#[repr(align(16))]
struct Free {
    next: *mut Free,
    /// In the first block of a batch in [`SPARE`].
    next_batch: *mut Free,
}

struct List {
    first: Cell<*mut Free>,
    len: Cell<usize>,
}

struct Heap {
    lists: [List; CLASSES],
    /// What is left of the latest chunk, and its size in steps.
    fresh: Cell<(*mut Free, usize)>,
}

thread_local! {
    static HEAP: Heap = const {
        Heap {
            lists: [const { List { first: Cell::new(null_mut()), len: Cell::new(0) } }; CLASSES],
            fresh: Cell::new((null_mut(), 0)),
        }
    };
}

/// Whole batches of each size. They change only under [`SPARE_LOCK`], which need not be taken to see that there is none.
static SPARE: [AtomicPtr<Free>; CLASSES] = [const { AtomicPtr::new(null_mut()) }; CLASSES];
static SPARE_LOCK: Mutex<()> = Mutex::new(());

/// A block's size in steps, less one. None if it is too large.
#[inline]
fn class(size: usize, align: usize) -> Option<usize> {
    Some(size.wrapping_sub(1) / STEP).filter(|&class| class < CLASSES && align <= STEP)
}

impl Heap {
    /// Null if there is no memory.
    #[inline]
    fn take(&self, class: usize) -> *mut Free {
        let list = &self.lists[class];
        if list.len.get() == 0 && (SPARE[class].load(Relaxed).is_null() || !self.take_batch(class)) {
            return self.take_fresh(class + 1);
        }
        let block = list.first.get();
        // SAFETY: The list has `len` blocks, each of which `give` has linked.
        list.first.set(unsafe { (*block).next });
        list.len.set(list.len.get() - 1);
        block
    }

    #[inline]
    fn take_fresh(&self, steps: usize) -> *mut Free {
        let (mut block, mut left) = self.fresh.get();
        if left < steps {
            // SAFETY: The size is not zero.
            (block, left) = (unsafe { HugePages.alloc(CHUNK) }.cast(), CHUNK.size() / STEP);
        }
        self.fresh.set((block.wrapping_add(steps), if block.is_null() { 0 } else { left - steps }));
        block
    }

    #[cold]
    fn take_batch(&self, class: usize) -> bool {
        let _lock = SPARE_LOCK.lock().unwrap_or_else(PoisonError::into_inner);
        let first = SPARE[class].load(Relaxed);
        if !first.is_null() {
            // SAFETY: `give_batch` has linked it, and the lock keeps other threads from it.
            SPARE[class].store(unsafe { (*first).next_batch }, Relaxed);
            self.lists[class].first.set(first);
            self.lists[class].len.set(BATCH);
        }
        !first.is_null()
    }

    /// # Safety
    ///
    /// [`Heap::take`] gave `block` for this class, on any thread, and nothing uses it any more.
    #[inline]
    unsafe fn give(&self, class: usize, block: *mut Free) {
        let list = &self.lists[class];
        if list.len.get() == BATCH {
            self.give_batch(class);
        }
        // SAFETY: Every block has the size and alignment for this.
        unsafe { (&raw mut (*block).next).write(list.first.replace(block)) };
        list.len.set(list.len.get() + 1);
    }

    #[cold]
    fn give_batch(&self, class: usize) {
        let _lock = SPARE_LOCK.lock().unwrap_or_else(PoisonError::into_inner);
        let first = self.lists[class].first.get();
        // SAFETY: The list is full, so this is a free block.
        unsafe { (&raw mut (*first).next_batch).write(SPARE[class].swap(first, Relaxed)) };
        self.lists[class].len.set(0);
    }
}

/// For `#[global_allocator]`.
pub struct Allocator;

// SAFETY: A small block is aligned to `STEP`, has at least the size asked for, and is in use or in one list, never both.
// A layout alone tells whose a block is, so `HugePages` gets back only its own, with the layouts that it gave them for.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match class(layout.size(), layout.align()) {
            Some(class) => HEAP.with(|heap| heap.take(class)).cast(),
            None => unsafe { HugePages.alloc(layout) },
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match class(layout.size(), layout.align()) {
            Some(class) => HEAP.with(|heap| unsafe { heap.give(class, block.cast()) }),
            None => unsafe { HugePages.dealloc(block, layout) },
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        match [layout.size(), size].map(|size| class(size, layout.align())) {
            [None, None] => unsafe { HugePages.realloc(block, layout, size) },
            [old, new] if old == new => block,
            _ => unsafe { move_block(self, block, layout, size) },
        }
    }
}

/// # Safety
///
/// As for [`GlobalAlloc::realloc`].
#[inline]
unsafe fn move_block(allocator: &impl GlobalAlloc, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
    // SAFETY: Both blocks have room for the smaller size.
    unsafe {
        let moved = allocator.alloc(Layout::from_size_align_unchecked(size, layout.align()));
        if !moved.is_null() {
            moved.copy_from_nonoverlapping(block, layout.size().min(size));
            allocator.dealloc(block, layout);
        }
        moved
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::{slice, thread};

    use super::*;

    #[test]
    fn blocks_keep_their_contents_and_alignment() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut blocks: Vec<(*mut u8, Layout, u8)> = Vec::new();
        let holds = |block, size, byte| unsafe { slice::from_raw_parts(block, size) } == vec![byte; size];
        for round in 0..60_000 {
            // The largest class is the other test's.
            let size = [random.usize(1..40), random.usize(1..1000), random.usize(1025..1500)][random.usize(..3)];
            let (block, layout) = if round % 20_000 < 10_000 {
                let layout = Layout::from_size_align(size, 1 << random.u32(..6)).unwrap();
                let block = unsafe { Allocator.alloc_zeroed(layout) };
                assert!(holds(block, size, 0));
                (block, layout)
            } else {
                let (block, old, byte) = blocks.swap_remove(random.usize(..blocks.len()));
                assert!(holds(block, old.size(), byte));
                if random.u8(..4) > 0 {
                    unsafe { Allocator.dealloc(block, old) };
                    continue;
                }
                let block = unsafe { Allocator.realloc(block, old, size) };
                assert!(holds(block, size.min(old.size()), byte));
                (block, Layout::from_size_align(size, old.align()).unwrap())
            };
            assert!(block.addr().is_multiple_of(layout.align()));
            unsafe { block.write_bytes(round as u8, size) };
            blocks.push((block, layout, round as u8));
        }
    }

    #[test]
    fn a_block_keeps_its_contents_on_its_way_through_all_three_heaps() {
        let mut layout = Layout::new::<[u8; 100]>();
        let mut block = unsafe { Allocator.alloc(layout) };
        unsafe { block.write_bytes(0, layout.size()) };
        for (round, size) in [5000, 3 << 20, 17 << 20, 70 << 20, 16 << 20, 100].into_iter().enumerate() {
            block = unsafe { Allocator.realloc(block, layout, size) };
            assert!(
                unsafe { slice::from_raw_parts(block, size.min(layout.size())) }
                    == vec![round as u8; size.min(layout.size())]
            );
            layout = Layout::from_size_align(size, 1).unwrap();
            unsafe { block.write_bytes(round as u8 + 1, size) };
        }
        unsafe { Allocator.dealloc(block, layout) };
    }

    #[test]
    fn the_heap_outgrows_a_segment() {
        let layout = Layout::new::<[u8; 15 << 20]>();
        let blocks = [1, 2, 3, 4, 5, 6].map(|byte| (unsafe { Allocator.alloc(layout) }, byte));
        blocks.iter().for_each(|&(block, byte)| unsafe { block.write_bytes(byte, layout.size()) });
        for (block, byte) in blocks {
            assert!(unsafe { slice::from_raw_parts(block, layout.size()) } == vec![byte; layout.size()]);
            unsafe { Allocator.dealloc(block, layout) };
        }
    }

    #[test]
    fn threads_that_outgrow_the_heap_together_get_blocks_of_their_own() {
        let grow = |byte: u8| {
            let mut random = fastrand::Rng::with_seed(byte.into());
            let filled = |size| {
                let layout = Layout::from_size_align(size, 1 << random.u32(..22)).unwrap();
                let block = unsafe { Allocator.alloc(layout) };
                unsafe { block.write_bytes(byte, size) };
                (block, layout)
            };
            let blocks: Vec<_> = [2000, 300 << 10, 2 << 20, 70 << 10].repeat(15).into_iter().map(filled).collect();
            for (block, layout) in blocks {
                assert!(block.addr().is_multiple_of(layout.align()));
                assert!(unsafe { slice::from_raw_parts(block, layout.size()) } == vec![byte; layout.size()]);
                unsafe { Allocator.dealloc(block, layout) };
            }
        };
        thread::scope(|scope| (1..=4).for_each(|byte| _ = scope.spawn(move || grow(byte))));
    }

    #[test]
    fn what_another_thread_frees_is_used_again() {
        let (layout, mut seen) = (Layout::new::<[u8; CLASSES * STEP]>(), HashSet::new());
        for _ in 0..10 {
            let blocks: Vec<_> = (0..20 * BATCH).map(|_| AtomicPtr::new(unsafe { Allocator.alloc(layout) })).collect();
            seen.extend(blocks.iter().map(|block| block.load(Relaxed)));
            let free = move || blocks.into_iter().for_each(|it| unsafe { Allocator.dealloc(it.into_inner(), layout) });
            thread::spawn(free).join().unwrap();
        }
        assert!((20 * BATCH..=30 * BATCH).contains(&seen.len()), "{}", seen.len());
    }
}
