//! The threads that help one call.
//!
//! There is no pool. A thread starts for one step and is joined at its end, so none outlives a call, a `fork` loses
//! none, and callers share nothing. Where no thread can start, the caller does all of the work.

use std::cell::RefCell;
use std::num::NonZeroUsize;
use std::panic::resume_unwind;
use std::sync::Arc;
use std::sync::atomic::{AtomicIsize, AtomicUsize, Ordering::Relaxed};
use std::thread;

use crate::limits::{CallLimits, STACK_BYTES};

/// How many threads may work at once. Steps within steps share it.
struct Quota {
    total: usize,
    /// Below zero while a thread that has lent its place out needs it back.
    spare: AtomicIsize,
}

thread_local! {
    static QUOTA: RefCell<Option<Arc<Quota>>> = const { RefCell::new(None) };
}

impl Quota {
    fn new(total: usize) -> Arc<Quota> {
        Arc::new(Quota { total, spare: AtomicIsize::new(isize::try_from(total - 1).unwrap_or(isize::MAX)) })
    }

    fn apply<T>(self: &Arc<Quota>, work: impl FnOnce() -> T) -> T {
        struct Restore(Option<Arc<Quota>>);
        impl Drop for Restore {
            fn drop(&mut self) {
                QUOTA.set(self.0.take());
            }
        }
        let _restore = Restore(QUOTA.replace(Some(self.clone())));
        work()
    }

    fn take_place(&self) -> Option<Place<'_>> {
        self.spare.fetch_update(Relaxed, Relaxed, |spare| (spare > 0).then(|| spare - 1)).ok().map(|_| Place(self))
    }
}

/// One thread's part of a quota.
struct Place<'q>(&'q Quota);

impl Drop for Place<'_> {
    fn drop(&mut self) {
        self.0.spare.fetch_add(1, Relaxed);
    }
}

/// Asking reads several files, so the answer is kept. A lock for it could be held across a `fork`.
fn cores() -> usize {
    static CORES: AtomicUsize = AtomicUsize::new(0);
    if CORES.load(Relaxed) == 0 {
        CORES.store(thread::available_parallelism().map_or(1, NonZeroUsize::get), Relaxed);
    }
    CORES.load(Relaxed)
}

/// Runs `work` with at most `count` threads, this one included. Without a count, what holds already goes on to.
pub fn limit<T>(count: Option<NonZeroUsize>, work: impl FnOnce() -> T) -> T {
    match count {
        Some(count) => Quota::new(count.get()).apply(work),
        None => work(),
    }
}

/// How many threads may work at once.
pub(crate) fn count() -> usize {
    QUOTA.with_borrow(|quota| quota.as_ref().map_or_else(cores, |quota| quota.total))
}

/// Runs `own` on this thread, and `help` on as many others as are spare, `wanted` at most. There may be none.
pub(crate) fn with_helpers(wanted: usize, help: &(dyn Fn() + Sync), own: &mut dyn FnMut()) {
    let quota = &QUOTA.with_borrow(Clone::clone).unwrap_or_else(|| Quota::new(cores()));
    let limits = CallLimits::current();
    thread::scope(|scope| {
        let start = |_| {
            let place = quota.take_place()?;
            let run = move || {
                let _place = place;
                limits.apply(|| quota.apply(help));
            };
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, run).ok()
        };
        let helpers: Vec<_> = (0..wanted).map_while(start).collect();
        quota.apply(own);
        // While this thread waits, a helper's own steps can use its place.
        quota.spare.fetch_add(1, Relaxed);
        let ends: Vec<_> = helpers.into_iter().map(|helper| helper.join()).collect();
        quota.spare.fetch_sub(1, Relaxed);
        ends.into_iter().for_each(|end| end.unwrap_or_else(|payload| resume_unwind(payload)));
    });
}
