//! Where a new thread starts.

use std::thread::JoinHandle;

/// Moves it off this thread's processor, and then leaves it to the scheduler again. Linux may start it here though
/// another is idle, and both then take turns for milliseconds.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
pub fn start_elsewhere(helper: &JoinHandle<()>) {
    use std::os::unix::thread::JoinHandleExt;

    // SAFETY: Zeros are a valid set, each call gets its size, `here` is within it, and the thread is not joined yet.
    unsafe {
        let (mut allowed, size) = (std::mem::zeroed::<libc::cpu_set_t>(), size_of::<libc::cpu_set_t>());
        let here = libc::sched_getcpu();
        if libc::sched_getaffinity(0, size, &mut allowed) == 0 && (0..libc::CPU_SETSIZE).contains(&here) {
            let mut others = allowed;
            libc::CPU_CLR(here as usize, &mut others);
            for set in [others, allowed] {
                libc::pthread_setaffinity_np(helper.as_pthread_t() as libc::pthread_t, size, &set);
            }
        }
    }
}

#[cfg(not(target_os = "linux"))]
pub fn start_elsewhere(_: &JoinHandle<()>) {}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::{fs, sync::mpsc, thread};

    #[test]
    fn the_thread_may_still_run_wherever_it_could() {
        let allowed = || {
            let status = fs::read_to_string("/proc/thread-self/status").unwrap();
            status.lines().find(|line| line.starts_with("Cpus_allowed:")).unwrap().to_owned()
        };
        let (own, (sender, moved)) = (allowed(), mpsc::channel());
        let helper = thread::spawn(move || assert_eq!(moved.recv().map(|()| allowed()), Ok(own)));
        super::start_elsewhere(&helper);
        sender.send(()).unwrap();
        helper.join().unwrap();
    }
}
