//! The threads that help one call.
//!
//! They start when a step first wants them, serve the call's later steps too, and are joined at its end. So none
//! outlives a call, a `fork` loses none, and callers share nothing. Where no thread can start, the caller does all of
//! the work.

use std::any::Any;
use std::cell::RefCell;
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

use crate::limits::{CallLimits, STACK_BYTES};

/// The threads of one call, the caller's included.
struct Crew {
    size: usize,
    place: Placement,
    board: Mutex<Board>,
    /// Told of a new step, of the end of some help, and of the end of the call.
    changed: Condvar,
    /// How often it was told.
    changes: AtomicUsize,
}

/// Is shown each helper as it starts.
pub type Placement = fn(&JoinHandle<()>);

/// How often a thread looks for a change before it sleeps. That takes about as long as being woken would.
const SPINS: u32 = 3000;

#[derive(Default)]
struct Board {
    /// Oldest first.
    steps: Vec<Step>,
    last_id: u64,
    helpers: Vec<JoinHandle<()>>,
    /// How many of the helpers are at work.
    busy: usize,
    is_over: bool,
}

/// Work that one thread has begun, and others may join.
struct Step {
    id: u64,
    /// The step in which its owner began it.
    parent: Option<u64>,
    /// It lives only as long as this is on the board.
    help: &'static (dyn Fn() + Sync),
    limits: CallLimits,
    vacancies: usize,
    working: usize,
    unwinding: Option<Box<dyn Any + Send>>,
}

/// A thread's crew, and the step that it works on.
#[derive(Clone)]
struct Post {
    crew: Arc<Crew>,
    step: Option<u64>,
}

thread_local! {
    static POST: RefCell<Option<Post>> = const { RefCell::new(None) };
}

impl Post {
    fn apply<T>(self, work: impl FnOnce() -> T) -> T {
        struct Restore(Option<Post>);
        impl Drop for Restore {
            fn drop(&mut self) {
                POST.set(self.0.take());
            }
        }
        let _restore = Restore(POST.replace(Some(self)));
        work()
    }
}

impl Board {
    /// Ids only grow, so the steps are sorted by them.
    fn position(&self, id: u64) -> usize {
        self.steps.partition_point(|step| step.id < id)
    }

    fn step(&mut self, id: u64) -> &mut Step {
        let position = self.position(id);
        &mut self.steps[position]
    }

    fn is_within(&self, step: &Step, outer: u64) -> bool {
        std::iter::successors(step.parent, |&id| self.steps[self.position(id)].parent).any(|id| id == outer)
    }
}

impl Crew {
    fn board(&self) -> MutexGuard<'_, Board> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// To be called with the board, once that has changed.
    fn announce(&self, board: &mut Board) {
        self.changes.fetch_add(1, Relaxed);
        if !board.helpers.is_empty() {
            self.changed.notify_all();
        }
    }

    fn wait<'c>(&'c self, board: MutexGuard<'c, Board>) -> MutexGuard<'c, Board> {
        let seen = self.changes.load(Relaxed);
        let is_unchanged = || self.changes.load(Relaxed) == seen;
        drop(board);
        (0..SPINS).take_while(|_| is_unchanged()).for_each(|_| std::hint::spin_loop());
        self.changed.wait_while(self.board(), |_| is_unchanged()).unwrap_or_else(PoisonError::into_inner)
    }

    /// Helps with the oldest step that has a vacancy, or waits for a change. A thread that waits for the end of its
    /// `own` step helps only with steps within that, as any other could keep it for long.
    fn serve<'c>(self: &'c Arc<Crew>, mut board: MutexGuard<'c, Board>, own: Option<u64>) -> MutexGuard<'c, Board> {
        let is_open = |step: &&Step| step.vacancies > 0 && own.is_none_or(|own| board.is_within(step, own));
        let Some(&Step { id, help, limits, .. }) = board.steps.iter().find(is_open) else {
            return self.wait(board);
        };
        let step = board.step(id);
        (step.vacancies, step.working) = (step.vacancies - 1, step.working + 1);
        board.busy += usize::from(own.is_none());
        drop(board);
        let post = Post { crew: self.clone(), step: Some(id) };
        let ended = catch_unwind(AssertUnwindSafe(|| limits.apply(|| post.apply(help))));
        let mut board = self.board();
        board.busy -= usize::from(own.is_none());
        let step = board.step(id);
        // Help ends only once no work is left to begin.
        (step.vacancies, step.working) = (0, step.working - 1);
        step.unwinding = step.unwinding.take().or(ended.err());
        self.announce(&mut board);
        board
    }

    fn hire(self: &Arc<Crew>, board: &mut Board, wanted: usize) {
        while board.helpers.len() < (self.size - 1).min(board.busy.saturating_add(wanted)) {
            let crew = self.clone();
            let work = move || {
                let mut board = crew.board();
                while !board.is_over {
                    board = crew.serve(board, None);
                }
            };
            let Ok(helper) = thread::Builder::new().stack_size(STACK_BYTES).spawn(work) else { return };
            (self.place)(&helper);
            board.helpers.push(helper);
        }
    }

    fn dismiss(&self) {
        let helpers = {
            let mut board = self.board();
            board.is_over = true;
            self.announce(&mut board);
            std::mem::take(&mut board.helpers)
        };
        helpers.into_iter().for_each(|helper| _ = helper.join());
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
    limit_and_place(count, |_| {}, work)
}

/// As [`limit`], for a program that has its own say in where threads run.
pub fn limit_and_place<T>(count: Option<NonZeroUsize>, place: Placement, work: impl FnOnce() -> T) -> T {
    struct Dismiss(Arc<Crew>);
    impl Drop for Dismiss {
        fn drop(&mut self) {
            self.0.dismiss();
        }
    }
    let current = POST.with_borrow(|post| post.as_ref().map(|post| post.crew.size));
    if current.is_some_and(|size| count.is_none_or(|count| count.get() == size)) {
        return work();
    }
    let size = count.map_or_else(cores, NonZeroUsize::get);
    let crew = Dismiss(Arc::new(Crew {
        size,
        place,
        board: Mutex::default(),
        changed: Condvar::new(),
        changes: AtomicUsize::new(0),
    }));
    Post { crew: crew.0.clone(), step: None }.apply(work)
}

/// How many threads may work at once.
pub(crate) fn count() -> usize {
    POST.with_borrow(|post| post.as_ref().map_or_else(cores, |post| post.crew.size))
}

/// Runs `own` on this thread, and `help` on others as they come free, `wanted` at most. There may be none.
/// `help` must return only once no work is left to begin.
pub(crate) fn with_helpers(wanted: usize, help: &(dyn Fn() + Sync), own: &mut dyn FnMut()) {
    let Some(Post { crew, step: parent }) = POST.with_borrow(Clone::clone) else {
        return limit(None, || with_helpers(wanted, help, own));
    };
    // Scoped threads need no `unsafe`, but serve only the step that started them: see docs/speed.md.
    // SAFETY: Others reach `help` only through the board, while they count as `working`. Nothing below returns or
    // unwinds before none does and the step has left the board.
    #[allow(unsafe_code)]
    let help = unsafe { std::mem::transmute::<&(dyn Fn() + Sync), &'static (dyn Fn() + Sync)>(help) };
    let mut board = crew.board();
    crew.hire(&mut board, wanted);
    board.last_id += 1;
    let (id, limits) = (board.last_id, CallLimits::current());
    board.steps.push(Step { id, parent, help, limits, vacancies: wanted, working: 0, unwinding: None });
    crew.announce(&mut board);
    drop(board);
    let ended = catch_unwind(AssertUnwindSafe(|| Post { crew: crew.clone(), step: Some(id) }.apply(own)));
    let mut board = crew.board();
    board.step(id).vacancies = 0;
    while board.step(id).working > 0 {
        board = crew.serve(board, Some(id));
    }
    let position = board.position(id);
    let step = board.steps.remove(position);
    drop(board);
    if let Some(payload) = ended.err().or(step.unwinding) {
        resume_unwind(payload);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::sync::Barrier;

    use super::*;
    use crate::parallel;

    /// It would wait for ever if the thread that has the short half did not go on to help with the long one.
    #[test]
    fn a_thread_that_is_done_joins_a_step_that_has_begun() {
        for long_half in 0..2 {
            let (begun, both) = (Barrier::new(2), Barrier::new(2));
            let inner = |item: usize| {
                if item == 0 {
                    begun.wait();
                }
                both.wait();
                thread::current().id()
            };
            let half = |half| if half == long_half { parallel::map(0..2, inner) } else { (begun.wait(), vec![]).1 };
            let ids = limit(2.try_into().ok(), || parallel::map(0..2, half)).concat();
            assert_ne!(ids[0], ids[1]);
        }
    }

    #[test]
    fn steps_within_steps_share_the_limit() {
        for count in [1, 3] {
            let inner = |_| parallel::map(0..50, |_| thread::current().id());
            let ids = limit(count.try_into().ok(), || [(); 5].map(|()| parallel::map(0..20, inner)));
            assert!(ids.concat().concat().into_iter().collect::<HashSet<_>>().len() <= count);
        }
    }
}
