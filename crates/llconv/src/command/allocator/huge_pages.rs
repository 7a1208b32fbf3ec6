//! Blocks of middling size, packed into huge pages. Fresh pages of 4 KiB would take a fifth of the processor's time.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr::null_mut;
use std::sync::{Mutex, MutexGuard, PoisonError};

use dlmalloc::Dlmalloc;
use rustix::mm::{Advice, MapFlags, ProtFlags, madvise, mmap_anonymous};

const HUGE_PAGE: usize = 2 << 20;
const SEGMENT: usize = 64 << 20;

/// So much at the start of a segment has ordinary pages: enough for a small module and the output's buffer.
const ORDINARY: usize = 1 << 20;

/// How near a block comes to a fresh huge page before that is fetched.
const MARGIN: usize = 128 << 10;

/// Larger blocks are left to the system, which grows them without a copy, and takes them back.
const LARGEST: usize = SEGMENT / 4;

/// The start and length of fresh memory, at least `least` bytes of which are in huge pages.
fn map_segment(least: usize) -> Option<(*mut u8, usize)> {
    let huge = least.next_multiple_of(HUGE_PAGE);
    // The end is written at once, so it has ordinary pages too.
    let (access, len) = (ProtFlags::READ | ProtFlags::WRITE, ORDINARY + huge + ORDINARY);
    // SAFETY: The kernel chooses an address that is not in use.
    let mapped = unsafe { mmap_anonymous(null_mut(), HUGE_PAGE + len, access, MapFlags::PRIVATE) }.ok()?;
    let aligned = mapped.map_addr(|start| (start + ORDINARY).next_multiple_of(HUGE_PAGE));
    // SAFETY: The range is within the mapping, and this advice leaves its contents alone.
    _ = unsafe { madvise(aligned, huge, Advice::LinuxHugepage) };
    Some((aligned.cast::<u8>().wrapping_sub(ORDINARY), len))
}

/// Maps segments, and never unmaps one.
struct Segments;

// SAFETY: Each segment is fresh, and as large as it is said to be.
unsafe impl dlmalloc::Allocator for Segments {
    fn alloc(&self, least: usize) -> (*mut u8, usize, u32) {
        // A low limit on address space may leave room only for what is needed now.
        map_segment(least.max(SEGMENT))
            .or_else(|| map_segment(least))
            .map_or((null_mut(), 0, 0), |(start, len)| (start, len, 0))
    }

    fn remap(&self, _: *mut u8, _: usize, _: usize, _: bool) -> *mut u8 {
        null_mut()
    }

    fn free_part(&self, _: *mut u8, _: usize, _: usize) -> bool {
        false
    }

    fn free(&self, _: *mut u8, _: usize) -> bool {
        false
    }

    fn can_release_part(&self, _: u32) -> bool {
        false
    }

    fn allocates_zeros(&self) -> bool {
        true
    }

    fn page_size(&self) -> usize {
        4 << 10
    }
}

fn heap() -> MutexGuard<'static, Dlmalloc<Segments>> {
    static HEAP: Mutex<Dlmalloc<Segments>> = Mutex::new(Dlmalloc::new_with_allocator(Segments));
    HEAP.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Clearing a huge page takes long. If the heap were the first to touch it, other threads would wait for its lock.
fn fetch_next_page(block: *mut u8, size: usize) {
    let next = block.map_addr(|start| (start + MARGIN).next_multiple_of(HUGE_PAGE));
    if !block.is_null() && next.addr() < block.addr() + size + MARGIN {
        // SAFETY: A segment ends more than `MARGIN` after its last huge page, and this advice changes no contents.
        _ = unsafe { madvise(next.cast(), 1, Advice::LinuxPopulateWrite) };
    }
}

pub(super) struct HugePages;

// SAFETY: A size alone tells whose a block is, so each allocator gets back only its own.
unsafe impl GlobalAlloc for HugePages {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match layout.size() {
            size @ ..=LARGEST => {
                let block = unsafe { heap().malloc(size, layout.align()) };
                fetch_next_page(block, size);
                block
            }
            _ => unsafe { System.alloc(layout) },
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match layout.size() {
            size @ ..=LARGEST => unsafe { heap().free(block, size, layout.align()) },
            _ => unsafe { System.dealloc(block, layout) },
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        match [layout.size(), size].map(|size| size <= LARGEST) {
            [true, true] => unsafe { heap().realloc(block, layout.size(), layout.align(), size) },
            [false, false] => unsafe { System.realloc(block, layout, size) },
            _ => unsafe { super::move_block(self, block, layout, size) },
        }
    }
}
