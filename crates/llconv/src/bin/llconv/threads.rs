//! Starts the threads that share the work.

use std::num::NonZeroUsize;

use llconv_ir::limits::STACK_BYTES;
use rayon::{ThreadPoolBuildError, ThreadPoolBuilder};

/// A smaller input may need no threads, so they start when they are first needed.
const LARGE_INPUT: usize = 256 << 10;

/// The calling thread is one of them. That spares each parallel step a handover, and keeps data in that core's cache.
pub fn start(count: Option<NonZeroUsize>) -> Result<(), ThreadPoolBuildError> {
    let pool = ThreadPoolBuilder::new().num_threads(count.map_or(0, NonZeroUsize::get));
    pool.stack_size(STACK_BYTES).use_current_thread().build_global()
}

pub fn start_for(input: &[u8]) {
    if input.len() >= LARGE_INPUT {
        // This fails if they run already.
        _ = start(None);
    }
}
