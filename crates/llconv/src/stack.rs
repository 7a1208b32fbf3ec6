//! Code recurses over types and constants, and the caller's stack may be small, so work runs on one of ours.

pub(crate) use platform::ample;

// As the condition on `corosensei` in Cargo.toml.
#[cfg(any(
    all(any(unix, windows), any(target_arch = "x86_64", target_arch = "x86")),
    all(unix, any(target_arch = "aarch64", target_arch = "riscv64"))
))]
mod platform {
    use std::cell::RefCell;

    use corosensei::stack::DefaultStack;
    use llconv_ir::limits::STACK_BYTES;

    thread_local! {
        /// Mapped on first use, and borrowed while the thread runs on it. Only pages that were used take memory.
        static STACK: RefCell<Option<DefaultStack>> = const { RefCell::new(None) };
    }

    /// Runs `work` on this thread, with enough stack for the deepest input.
    pub(crate) fn ample<T>(work: impl FnOnce() -> T) -> T {
        let (mut work, mut result) = (Some(work), None);
        switch(&mut || result = work.take().map(|work| work()));
        result.expect("`switch` calls its argument once")
    }

    fn switch(work: &mut dyn FnMut()) {
        let on_kept_stack = STACK.try_with(|kept| match kept.try_borrow_mut() {
            Ok(mut kept) => on(&mut kept, work),
            Err(_) => work(),
        });
        if on_kept_stack.is_err() {
            // The thread is ending, and its locals are gone.
            on(&mut None, work);
        }
    }

    fn on(stack: &mut Option<DefaultStack>, work: &mut dyn FnMut()) {
        *stack = stack.take().or_else(|| DefaultStack::new(STACK_BYTES).ok());
        match stack {
            Some(stack) => corosensei::on_stack(stack, work),
            None => work(),
        }
    }
}

#[cfg(not(any(
    all(any(unix, windows), any(target_arch = "x86_64", target_arch = "x86")),
    all(unix, any(target_arch = "aarch64", target_arch = "riscv64"))
)))]
mod platform {
    /// Here stacks cannot be switched, so the caller's must do.
    pub(crate) fn ample<T>(work: impl FnOnce() -> T) -> T {
        work()
    }
}
