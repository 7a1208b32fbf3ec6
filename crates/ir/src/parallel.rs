//! Spreads work over threads. Results come in order, so the number of threads changes none of them.

use std::mem;
use std::sync::{Mutex, PoisonError};

use rayon::Yield;
use rayon::prelude::*;

use crate::{Body, GlobalId, Module};

/// Below this many instructions, or as much other work, threads cost more than they save.
const THRESHOLD: usize = 20_000;

/// Enough runs for a thread that is done early to take some from another.
const RUNS_PER_THREAD: usize = 8;

/// How far [`stream`] works ahead, so that a slow item or write holds up no thread.
const BUFFERS_PER_THREAD: usize = 8;

/// Whether this many instructions, nodes or words of bitcode are worth threads.
fn is_large(size: usize) -> bool {
    size >= THRESHOLD
}

/// Does two things, side by side if `size` is large.
pub fn join<A: Send, B: Send>(size: usize, a: impl FnOnce() -> A + Send, b: impl FnOnce() -> B + Send) -> (A, B) {
    let (mut a, mut b) = (Job::Waiting(a), Job::Waiting(b));
    run_all(is_large(size), &mut [&mut a, &mut b]);
    (a.result(), b.result())
}

/// Shows `work` runs of neighbouring items, so that it can keep its buffers from item to item.
pub fn map_runs<I: Send, T: Send>(
    items: &mut [I],
    size: impl Fn(&I) -> usize,
    work: impl Fn(&mut [I]) -> T + Sync,
) -> Vec<T> {
    let runs = split(items, size).unwrap_or_else(|all| vec![all]);
    let mut jobs: Vec<_> = runs.into_iter().map(|run| Job::Waiting(|| work(run))).collect();
    run_all(jobs.len() > 1, &mut jobs.iter_mut().map(|job| job as &mut dyn Run).collect::<Vec<_>>());
    jobs.into_iter().map(Job::result).collect()
}

/// Rayon's code is large, and this way the program holds it once and so starts sooner.
fn run_all(side_by_side: bool, jobs: &mut [&mut dyn Run]) {
    match side_by_side {
        true => jobs.par_iter_mut().with_max_len(1).for_each(|job| job.run()),
        false => jobs.iter_mut().for_each(|job| job.run()),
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
    let runs = match split(items, size) {
        Ok(runs) => runs,
        Err(all) => return prepare(all).map(|()| vec![work(all)]),
    };
    let (mut results, work): (Vec<Option<T>>, _) = (runs.iter().map(|_| None).collect(), &work);
    rayon::scope_fifo(|scope| {
        runs.into_iter().zip(&mut results).try_for_each(|(run, result)| {
            prepare(run)?;
            scope.spawn_fifo(move |_| *result = Some(work(run)));
            Ok(())
        })
    })?;
    Ok(results.into_iter().flatten().collect())
}

/// Shows `consume` the bytes that `produce` makes of each item, in order and on this thread, while others work ahead.
pub fn stream<I: Sync, E>(
    size: usize,
    items: &[I],
    produce: impl Fn(&I, &mut Vec<u8>) + Sync,
    mut consume: impl FnMut(&[u8]) -> Result<(), E>,
) -> Result<(), E> {
    let count = if is_large(size) { BUFFERS_PER_THREAD * rayon::current_num_threads() } else { 1 };
    // Each buffer knows how many items there are up to the one that it holds.
    let buffers: Vec<Mutex<(usize, Vec<u8>)>> = (0..count).map(|_| Mutex::default()).collect();
    let fill = &|index: usize, (filled, bytes): &mut (usize, Vec<u8>)| {
        if *filled <= index {
            bytes.clear();
            produce(&items[index], bytes);
            *filled = index + 1;
        }
    };
    let mut hand_over = |index: usize| {
        let mut buffer = buffers[index % count].lock().unwrap_or_else(PoisonError::into_inner);
        fill(index, &mut buffer);
        consume(&buffer.1)
    };
    if count == 1 {
        return (0..items.len()).try_for_each(hand_over);
    }
    // A buffer that is taken is left to the thread that hands over, so that no other waits for that.
    let work_ahead =
        &|index: usize| buffers[index % count].try_lock().map(|mut buffer| fill(index, &mut buffer)).is_ok();
    rayon::in_place_scope_fifo(|scope| {
        let start = |index: usize| (index < items.len()).then(|| scope.spawn_fifo(move |_| _ = work_ahead(index)));
        (0..count).for_each(|index| _ = start(index));
        (0..items.len()).try_for_each(|index| {
            while !work_ahead(index) && rayon::yield_now() == Some(Yield::Executed) {}
            hand_over(index)?;
            start(index + count);
            Ok(())
        })
    })
}

/// Runs of about equal size, or else all items if they are not worth threads.
fn split<I>(items: &mut [I], size: impl Fn(&I) -> usize) -> Result<Vec<&mut [I]>, &mut [I]> {
    let total = items.iter().map(&size).sum();
    if !is_large(total) {
        return Err(items);
    }
    let (run_size, mut filled) = (total / (RUNS_PER_THREAD * rayon::current_num_threads()), 0);
    let ends_run = |item: &I| {
        filled = if filled > run_size { 0 } else { filled } + size(item);
        filled > run_size
    };
    Ok(items.split_inclusive_mut(ends_run).collect())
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
