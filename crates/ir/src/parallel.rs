//! Spreads work over threads. Results come in order, so the number of threads changes none of them.

use std::collections::VecDeque;
use std::mem;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Mutex, PoisonError};

use crate::limits::check_deadline;
use crate::{Body, GlobalId, Module, threads};

/// Below this many instructions, or as much other work, threads cost more than they save.
const THRESHOLD: usize = 20_000;

/// How many of the shortest runs a thread's share has.
const FINENESS: usize = 48;

/// How far [`stream`] works ahead, so that a slow item or write holds up no thread.
const BUFFERS_PER_THREAD: usize = 8;

/// How many threads beside the caller's are worth starting for this many instructions, nodes or words of bitcode.
fn helpers_for(size: usize) -> usize {
    match size / THRESHOLD {
        0 => 0,
        worthwhile => worthwhile.min(threads::count() - 1),
    }
}

/// Does two things, side by side if `size` is large.
pub fn join<A: Send, B: Send>(size: usize, a: impl FnOnce() -> A + Send, b: impl FnOnce() -> B + Send) -> (A, B) {
    let (mut a, mut b) = (Job::Waiting(a), Job::Waiting(b));
    run_all(helpers_for(size), &mut [&mut a, &mut b]);
    (a.result(), b.result())
}

/// Shows `work` each item. They are begun in order, and each is taken to be worth a thread, as a whole module is.
pub fn map<I: Send, T: Send>(items: impl IntoIterator<Item = I>, work: impl Fn(I) -> T + Sync) -> Vec<T> {
    map_with(usize::MAX, items, work)
}

fn map_with<I: Send, T: Send>(
    helpers: usize,
    items: impl IntoIterator<Item = I>,
    work: impl Fn(I) -> T + Sync,
) -> Vec<T> {
    let mut jobs: Vec<_> = items.into_iter().map(|item| Job::Waiting(|| work(item))).collect();
    run_all(helpers, &mut jobs.iter_mut().map(|job| job as &mut dyn Run).collect::<Vec<_>>());
    jobs.into_iter().map(Job::result).collect()
}

/// Shows `work` runs of neighbouring items, so that it can keep its buffers from item to item.
pub fn map_runs<I: Send, T: Send>(
    items: &mut [I],
    size: impl Fn(&I) -> usize,
    work: impl Fn(&mut [I]) -> T + Sync,
) -> Vec<T> {
    let (runs, helpers) = split(items, size, FirstRuns::Long);
    map_with(helpers, runs, work)
}

/// It is not generic, so the program holds it once.
fn run_all(helpers: usize, jobs: &mut [&mut dyn Run]) {
    let helpers = helpers.min(jobs.len().saturating_sub(1));
    let queue = Mutex::new(jobs.iter_mut());
    let work = || drain(&queue, |jobs| jobs.next(), |job| job.run());
    if helpers == 0 { work() } else { threads::with_helpers(helpers, &work, &mut { work }) }
}

/// Shows `work` what `next` takes from a queue that other threads take from too.
fn drain<Q, J>(queue: &Mutex<Q>, next: impl Fn(&mut Q) -> Option<J>, work: impl Fn(J)) {
    let take = || next(&mut queue.lock().unwrap_or_else(PoisonError::into_inner));
    while let Some(job) = take() {
        check_deadline();
        work(job);
    }
}

trait Run: Send {
    fn run(&mut self);
}

enum Job<F, T> {
    Waiting(F),
    Running,
    Done(T),
}

impl<F: FnOnce() -> T + Send, T: Send> Run for Job<F, T> {
    fn run(&mut self) {
        if let Job::Waiting(work) = mem::replace(self, Job::Running) {
            *self = Job::Done(work());
        }
    }
}

impl<F, T> Job<F, T> {
    fn result(self) -> T {
        let Job::Done(result) = self else { unreachable!("`run_all` returns once every job is done") };
        result
    }
}

/// As [`map_runs`], after `prepare` has seen the run. That sees one run after another, beside the work on earlier ones.
pub fn map_prepared_runs<I: Send, T: Send, E: Send>(
    items: &mut [I],
    size: impl Fn(&I) -> usize,
    mut prepare: impl FnMut(&mut [I]) -> Result<(), E> + Send,
    work: impl Fn(&mut [I]) -> T + Sync,
) -> Result<Vec<T>, E> {
    let (runs, helpers) = split(items, size, FirstRuns::Short);
    let mut results: Vec<Option<T>> = runs.iter().map(|_| None).collect();
    let mut prepared = Ok(());
    {
        let (sender, queue) = mpsc::channel::<(&mut [I], &mut Option<T>)>();
        let queue = Mutex::new(queue);
        let help = || drain(&queue, |queue| queue.recv().ok(), |(run, result)| *result = Some(work(run)));
        let mut pending = Some((runs.into_iter().zip(&mut results), sender));
        let mut own = || {
            // Helpers wait until the sender is dropped, as it is by an unwinding too.
            if let Some((mut runs, sender)) = pending.take() {
                prepared = runs.try_for_each(|(run, result)| prepare(run).map(|()| _ = sender.send((run, result))));
            }
            help();
        };
        if helpers == 0 { own() } else { threads::with_helpers(helpers, &help, &mut own) }
    }
    prepared.map(|()| results.into_iter().flatten().collect())
}

/// Shows `consume` what `produce` makes of each item, in order and on this thread, while others work ahead.
/// This thread also takes the items from their iterator. `produce` gets a buffer that is new or has been consumed.
pub fn stream<I: Send, B: Default + Send, E>(
    size: usize,
    mut items: impl Iterator<Item = I>,
    produce: impl Fn(I, &mut B) + Sync,
    mut consume: impl FnMut(&B) -> Result<(), E>,
) -> Result<(), E> {
    let fill = |item: I, mut buffer: B| {
        check_deadline();
        produce(item, &mut buffer);
        buffer
    };
    let helpers = helpers_for(size);
    if helpers == 0 {
        let hand_over = |buffer, item| {
            let made = fill(item, buffer);
            consume(&made).map(|()| made)
        };
        return items.try_fold(B::default(), hand_over).map(drop);
    }
    type Order<I, B> = (I, B, SyncSender<B>);
    let (sender, queue) = mpsc::channel::<Order<I, B>>();
    let (mut sender, queue, mut consumed) = (Some(sender), Mutex::new(queue), Ok(()));
    let serve = |(item, buffer, reply): Order<I, B>| _ = reply.send(fill(item, buffer));
    threads::with_helpers(helpers, &|| drain(&queue, |queue| queue.recv().ok(), serve), &mut || {
        // Helpers wait until the sender is dropped, as it is by an unwinding too.
        let Some(sender) = sender.take() else { return };
        let mut order = |buffer| {
            let (reply, filled) = mpsc::sync_channel(1);
            items.next().map(|item| _ = sender.send((item, buffer, reply))).map(|()| filled)
        };
        let ahead = 0..BUFFERS_PER_THREAD * (helpers + 1);
        let mut awaited: VecDeque<Receiver<B>> = ahead.map_while(|_| order(B::default())).collect();
        let other_work = || queue.try_lock().ok()?.try_recv().ok();
        while let Some(filled) = awaited.pop_front() {
            let mut made = filled.try_recv().ok();
            while let Some(order) = made.is_none().then(other_work).flatten() {
                serve(order);
                made = filled.try_recv().ok();
            }
            // Without a reply a helper is unwinding, and this thread will go on with that.
            let Some(made) = made.or_else(|| filled.recv().ok()) else { return };
            consumed = consume(&made);
            if consumed.is_err() {
                return;
            }
            awaited.extend(order(made));
        }
    });
    consumed
}

/// Runs of neighbouring items, each of which but the last has at least the size `least`.
pub fn runs_of<I>(items: &[I], least: usize, size: impl Fn(&I) -> usize) -> impl Iterator<Item = &[I]> {
    let mut filled = 0;
    items.split_inclusive(move |item| {
        filled = if filled >= least { 0 } else { filled } + size(item);
        filled >= least
    })
}

#[derive(Clone, Copy, PartialEq)]
enum FirstRuns {
    Long,
    /// So that the threads of a pipeline begin together.
    Short,
}

/// At least one run, and how many helpers they are worth. Runs get shorter, so that the threads end together.
fn split<I>(items: &mut [I], size: impl Fn(&I) -> usize, first: FirstRuns) -> (Vec<&mut [I]>, usize) {
    let total: usize = items.iter().map(&size).sum();
    if total < THRESHOLD {
        return (vec![items], 0);
    }
    let helpers = helpers_for(total);
    let (threads, mut done, mut filled) = (helpers + 1, 0, 0);
    let ends_run = |item: &I| {
        filled += size(item);
        let longest = ((total - done) / (3 * threads)).min(if first == FirstRuns::Short { done / 2 } else { total });
        let is_full = filled > longest.max(total / (FINENESS * threads));
        if is_full {
            done += mem::take(&mut filled);
        }
        is_full
    };
    (items.split_inclusive_mut(ends_run).collect(), helpers)
}

impl Body {
    /// The work that it takes, in instructions. Entering a body costs about as much as a few.
    #[inline]
    pub fn size(&self) -> usize {
        self.insts.len() + 8
    }
}

impl Module {
    /// The work that all bodies and metadata take.
    pub fn size(&self) -> usize {
        self.metadata.count() + self.globals.bodies().map(|(_, body)| body.size()).sum::<usize>()
    }

    /// Shows `work` runs of the bodies of these functions.
    pub fn map_bodies<T: Send>(
        &self,
        functions: &[GlobalId],
        work: impl Fn(&[(GlobalId, &Body)]) -> T + Sync,
    ) -> Vec<T> {
        let mut bodies: Vec<_> = functions.iter().filter_map(|&id| Some((id, self.globals[id].body()?))).collect();
        map_runs(&mut bodies, |(_, body)| body.size(), |run| work(run))
    }

    /// Lends all bodies out beside the rest of the module, and shows `edit` runs of them.
    pub fn edit_bodies<T: Send>(&mut self, edit: impl Fn(&Module, &mut [(GlobalId, Box<Body>)]) -> T + Sync) -> Vec<T> {
        let functions = self.defined_functions();
        let mut bodies: Vec<_> =
            functions.into_iter().filter_map(|id| Some((id, self.globals.take_body(id)?))).collect();
        let results = map_runs(&mut bodies, |(_, body)| body.size(), |run| edit(self, run));
        bodies.into_iter().for_each(|(id, body)| self.globals.return_body(id, body));
        results
    }
}
