//! Asks Linux to back the heap with huge pages. That saves an eighth of the time for a large module.

use std::hint::black_box;
use std::sync::Once;

use llconv::Format;
use rustix::mm::{Advice, madvise};

const HUGE_PAGE: usize = 2 << 20;

/// Just below the largest block that glibc learns to keep for later allocations.
const BLOCK: usize = 31 << 20;

/// A thread with less of the input than this would leave most of a huge page empty.
const INPUT_PER_THREAD: usize = 1 << 20;

/// Only a hint: with another allocator, or a kernel that declines, nothing changes.
pub fn prefer_for(input: &[u8]) {
    static ONCE: Once = Once::new();
    // For text the gain in time is small beside the cost in memory.
    if input.len() < INPUT_PER_THREAD || Format::of(input) == Format::Text {
        return;
    }
    ONCE.call_once(|| {
        // glibc maps the first block of this size by itself, and takes later ones from the heap.
        drop(black_box(new_block()));
        mark_heap();
        if input.len() / rayon::current_num_threads() >= INPUT_PER_THREAD {
            rayon::spawn_broadcast(|_| mark_heap());
        }
    });
}

fn new_block() -> Option<Vec<u8>> {
    let mut block = Vec::new();
    block.try_reserve_exact(BLOCK).ok().map(|()| block)
}

/// Marks a block and frees it untouched, so that this thread's next allocations come from it.
#[allow(unsafe_code)]
fn mark_heap() {
    let Some(mut block) = new_block() else { return };
    let skipped = block.as_ptr().align_offset(HUGE_PAGE).min(BLOCK);
    let pages = &mut block.spare_capacity_mut()[skipped..BLOCK];
    // SAFETY: The block is ours, and this advice changes neither its contents nor who may reach them.
    let _ = unsafe { madvise(pages.as_mut_ptr().cast(), pages.len(), Advice::LinuxHugepage) };
}
