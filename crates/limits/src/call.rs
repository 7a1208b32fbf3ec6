//! The limits that a caller sets. They hold for the thread that runs the call, and for those that help it.

use std::cell::Cell;
use std::time::Instant;

/// What one call may take.
#[derive(Clone, Copy, Debug, Default)]
pub struct CallLimits {
    pub deadline: Option<Instant>,
    /// How many bytes an input may grow by, in place of the default.
    pub growth: Option<u64>,
}

/// What a thread unwinds with once the deadline has passed.
pub struct TimedOut;

/// How many calls of [`tick`] share one look at the clock.
const TICKS: u32 = 32;

thread_local! {
    static LIMITS: Cell<CallLimits> = const { Cell::new(CallLimits { deadline: None, growth: None }) };
    /// Until the next look at the clock. 0 if there is no deadline.
    static TICKS_LEFT: Cell<u32> = const { Cell::new(0) };
}

impl CallLimits {
    pub fn current() -> CallLimits {
        LIMITS.get()
    }

    /// Runs `work` under these limits.
    pub fn apply<T>(self, work: impl FnOnce() -> T) -> T {
        struct Restore(CallLimits);
        impl Drop for Restore {
            fn drop(&mut self) {
                self.0.set();
            }
        }
        let _restore = Restore(CallLimits::current());
        self.set();
        work()
    }

    fn set(self) {
        LIMITS.set(self);
        TICKS_LEFT.set(self.deadline.is_some().into());
    }

    pub fn is_overdue(self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

/// Unwinds with [`TimedOut`] if the deadline has passed, so that no code between needs an error for it.
/// That is no panic, and prints nothing. A program that cannot unwind goes on.
pub fn check_deadline() {
    if cfg!(panic = "unwind") && CallLimits::current().is_overdue() {
        std::panic::resume_unwind(Box::new(TimedOut));
    }
}

/// As [`check_deadline`], and cheap enough for each round of a loop.
#[inline]
pub fn tick() {
    match TICKS_LEFT.get() {
        0 => {}
        1 => {
            TICKS_LEFT.set(TICKS);
            check_deadline();
        }
        left => TICKS_LEFT.set(left - 1),
    }
}
