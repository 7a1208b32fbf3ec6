//! What makes the library a good guest: a stack of its own, the caller's limits, and no panic that gets out.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use llconv_ir::limits::{CallLimits, TimedOut};
use llconv_ir::threads;

use crate::error::Code;
use crate::{Error, Options, stack};

/// Runs `work` with the threads, time and growth that `options` allow, and turns a panic into an error.
pub fn supervise<T>(options: &Options, work: impl FnOnce() -> T) -> Result<T, Error> {
    if options.timeout.is_some() && cfg!(all(target_family = "wasm", target_os = "unknown")) {
        return Err(Error::new(Code::Usage, "a timeout needs a clock, and this platform has none"));
    }
    let deadline = options.timeout.and_then(|timeout| Instant::now().checked_add(timeout));
    let limits = CallLimits { deadline, growth: options.max_growth };
    let limited = || limits.apply(|| threads::limit(options.threads, work));
    // What `work` was changing is dropped as it unwinds, and the library has no other state.
    stack::ample(|| catch_unwind(AssertUnwindSafe(limited))).map_err(|payload| interruption(&*payload, options))
}

fn interruption(payload: &(dyn Any + Send), options: &Options) -> Error {
    if payload.is::<TimedOut>() {
        let seconds = options.timeout.unwrap_or_default().as_secs_f64();
        return Error::new(Code::Timeout, format_args!("it takes longer than the timeout of {seconds} s"));
    }
    let words = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
    Error::new(Code::Internal, format_args!("llconv has a bug: {}", words.unwrap_or("a panic")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{ErrorKind, Release};

    #[test]
    fn a_panic_becomes_an_error_on_whichever_thread_it_is() {
        let mut options = Options::new(Release::LATEST.into());
        options.threads = 4.try_into().ok();
        for faulty in 0..8 {
            let work = || llconv_ir::parallel::map(0..8, |item| assert!(item != faulty, "item {item}"));
            let error = supervise(&options, work).unwrap_err();
            assert_eq!((error.kind(), error.status()), (ErrorKind::Internal, 4));
            assert_eq!(error.message(), format!("llconv has a bug: item {faulty}"));
        }
    }
}
