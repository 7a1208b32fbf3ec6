//! The signals that ask a command to end, which first has to remove its temporary files.

use std::{io, thread};

use libc::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, c_int};

/// As under `nohup`. A child inherits that, but not if a handler were set.
#[allow(unsafe_code)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: Zeros are a valid `sigaction`, and without a new action the call only reads the old one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

/// From now on each of them goes to `handle`, on a thread of its own.
pub fn watch(handle: impl FnMut(c_int) + Send + 'static) -> io::Result<()> {
    let (sender, started) = std::sync::mpsc::channel();
    // The handlers are set only once there is a thread to serve them.
    thread::Builder::new().spawn(move || {
        let wanted = [SIGHUP, SIGINT, SIGQUIT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal));
        match signal_hook::iterator::Signals::new(wanted) {
            Ok(mut signals) => {
                _ = sender.send(Ok(()));
                signals.forever().for_each(handle);
            }
            Err(error) => _ = sender.send(Err(error)),
        }
    })?;
    started.recv().map_err(io::Error::other)?
}

/// Ends the process as the signal would have.
pub fn obey(signal: c_int) {
    _ = signal_hook::low_level::emulate_default_handler(signal);
}
