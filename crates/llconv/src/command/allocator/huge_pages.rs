//! Blocks of middling size, packed into huge pages. Fresh pages of 4 KiB would take a fifth of the processor's time.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr::null_mut;
use std::sync::{Mutex, MutexGuard, PoisonError};

use dlmalloc::Dlmalloc;
use rustix::mm::{Advice, MapFlags, ProtFlags, madvise, mmap_anonymous};

const HUGE_PAGE: usize = 2 << 20;
const SEGMENT: usize = 64 << 20;

/// So much at the start of a segment has ordinary pages: enough for a small module and the output's buffer.
const ORDINARY: usize = 1 << 20;

/// Room for the heap's own notes around a block.
const SLACK: usize = 1 << 10;

/// Larger blocks are left to the system, which grows them without a copy, and takes them back.
const LARGEST: usize = SEGMENT / 4;

/// Memory that the heap has not been given yet. It is mapped in segments, and never unmapped.
struct Reserve {
    /// Where that starts, in the latest segment.
    start: Cell<*mut u8>,
    /// The address up to which the heap can have it.
    ready: usize,
    /// The address up to which threads have set out to fetch it.
    claimed: usize,
    end: usize,
}

// SAFETY: The pointer is to memory that belongs to no thread.
unsafe impl Send for Reserve {}

impl Reserve {
    const fn empty() -> Reserve {
        Reserve { start: Cell::new(null_mut()), ready: 0, claimed: 0, end: 0 }
    }

    /// A segment with `huge` bytes in huge pages.
    fn map(huge: usize) -> Option<Reserve> {
        let (access, len) = (ProtFlags::READ | ProtFlags::WRITE, HUGE_PAGE + ORDINARY + huge);
        // SAFETY: The kernel chooses an address that is not in use.
        let mapped = unsafe { mmap_anonymous(null_mut(), len, access, MapFlags::PRIVATE) }.ok()?;
        let aligned = mapped.map_addr(|start| (start + ORDINARY).next_multiple_of(HUGE_PAGE));
        // SAFETY: The range is within the mapping, and this advice leaves its contents alone.
        _ = unsafe { madvise(aligned, huge, Advice::LinuxHugepage) };
        let (start, ready) = (Cell::new(aligned.cast::<u8>().wrapping_sub(ORDINARY)), aligned.addr());
        Some(Reserve { start, ready, claimed: ready, end: ready + huge })
    }
}

// SAFETY: What it gives is mapped, fresh, as large as it is said to be, and given once.
unsafe impl dlmalloc::Allocator for Reserve {
    fn alloc(&self, least: usize) -> (*mut u8, usize, u32) {
        match self.ready - self.start.get().addr() {
            len if len < least => (null_mut(), 0, 0),
            len => (self.start.replace(self.start.get().wrapping_add(len)), len, 0),
        }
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

type Heap = Dlmalloc<Reserve>;

fn heap() -> MutexGuard<'static, Heap> {
    static HEAP: Mutex<Heap> = Mutex::new(Dlmalloc::new_with_allocator(Reserve::empty()));
    HEAP.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Tries `take` until the heap has room for `size`. Clearing a huge page can take milliseconds, so that is done without
/// the lock, and another thread that runs out meanwhile clears the next one.
fn with_room(size: usize, take: impl Fn(&mut Heap) -> *mut u8) -> *mut u8 {
    let (mut locked, step) = (heap(), (size + SLACK).next_multiple_of(HUGE_PAGE));
    loop {
        let block = take(&mut locked);
        if !block.is_null() {
            return block;
        }
        let reserve = locked.allocator_mut();
        if reserve.end - reserve.claimed < step {
            // A low limit on address space may leave room only for what is needed now.
            let least = || Reserve::map(step).map(|all| Reserve { ready: all.end, claimed: all.end, ..all });
            let Some(fresh) = Reserve::map(step.max(SEGMENT)).or_else(least) else { return null_mut() };
            *reserve = fresh;
            continue;
        }
        reserve.claimed += step;
        let (end, segment_end) = (reserve.start.get().with_addr(reserve.claimed), reserve.end);
        drop(locked);
        // The heap writes to the end at once. The rest of a large block may never be used.
        // SAFETY: The page is within the segment, and this advice changes no contents.
        _ = unsafe { madvise(end.wrapping_sub(HUGE_PAGE).cast(), 1, Advice::LinuxPopulateWrite) };
        locked = heap();
        let reserve = locked.allocator_mut();
        if reserve.end == segment_end {
            reserve.ready = reserve.ready.max(end.addr());
        }
    }
}

pub(super) struct HugePages;

// SAFETY: A size alone tells whose a block is, so each allocator gets back only its own.
unsafe impl GlobalAlloc for HugePages {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match layout.size() {
            size @ ..=LARGEST => with_room(size + layout.align(), |heap| unsafe { heap.malloc(size, layout.align()) }),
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
            [true, true] => with_room(size + layout.align(), |heap| unsafe {
                heap.realloc(block, layout.size(), layout.align(), size)
            }),
            [false, false] => unsafe { System.realloc(block, layout, size) },
            _ => unsafe { super::move_block(self, block, layout, size) },
        }
    }
}
