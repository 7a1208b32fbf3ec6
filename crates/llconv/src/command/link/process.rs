//! Runs the linker, and removes the temporary folder however the link ends.

use std::ffi::{OsStr, OsString};
use std::fs::{self, DirBuilder};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::linker::cannot_run;
use crate::command::failure::Failure;
use crate::command::output;
#[cfg(unix)]
use crate::command::signals;

/// What a signal has to know.
#[derive(Default)]
struct State {
    folder: Option<PathBuf>,
    linker: Option<u32>,
}

impl State {
    fn remove_folder(&mut self) {
        self.folder.take().into_iter().for_each(|folder| _ = fs::remove_dir_all(folder));
    }
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A temporary folder, which is made when it is first written to.
pub struct Folder {
    name: String,
    state: Arc<Mutex<State>>,
}

impl Folder {
    pub fn new(name: String) -> Folder {
        Folder { name, state: Arc::default() }
    }

    /// Under its own name, unless something has that.
    fn create(&self) -> io::Result<PathBuf> {
        #[cfg(unix)]
        watch_signals(self.state.clone())?;
        #[cfg_attr(not(unix), allow(unused_mut))]
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        let parent = std::path::absolute(std::env::temp_dir())?;
        let own = parent.join(&self.name);
        builder.create(&own).map(|()| own).or_else(|_| {
            let made = tempfile::Builder::new()
                .prefix(&self.name)
                .disable_cleanup(true)
                .make_in(parent, |path| builder.create(path));
            made.map(|made| made.path().to_owned())
        })
    }

    /// Returns the whole path.
    pub fn write(&self, within: &Path, contents: &[u8]) -> Result<PathBuf, Failure> {
        // While the lock is held, no signal removes the folder.
        let mut state = lock(&self.state);
        let folder = match &state.folder {
            Some(folder) => folder,
            None => state.folder.insert(self.create().map_err(|error| Failure::io("the temporary folder", &error))?),
        };
        let path = folder.join(within);
        let written = fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| fs::write(&path, contents));
        written.map_err(|error| Failure::io(output::shown(&path), &error)).map(|()| path)
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        lock(&self.state).remove_folder();
    }
}

pub fn run(program: &OsStr, arguments: &[OsString], folder: &Folder) -> Result<ExitStatus, Failure> {
    let mut linker = {
        let mut state = lock(&folder.state);
        let linker = Command::new(program).args(arguments).spawn().map_err(|error| cannot_run(program, &error))?;
        state.linker = Some(linker.id());
        linker
    };
    let status = linker.wait();
    lock(&folder.state).linker = None;
    status.map_err(|error| cannot_run(program, &error))
}

/// With nothing to remove afterwards, the linker takes this process's place.
pub fn hand_over(program: &OsStr, arguments: &[OsString]) -> Result<u8, Failure> {
    #[cfg(unix)]
    return Err(cannot_run(program, &std::os::unix::process::CommandExt::exec(Command::new(program).args(arguments))));
    #[cfg(not(unix))]
    Command::new(program).args(arguments).status().map(pass_on).map_err(|error| cannot_run(program, &error))
}

/// Ends as the linker did.
pub fn pass_on(status: ExitStatus) -> u8 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        signals::obey(signal);
        return 128 | signal as u8;
    }
    let code = status.code().unwrap_or(1);
    u8::try_from(code).unwrap_or_else(|_| std::process::exit(code))
}

/// From now on a signal goes to the linker, or if none runs removes the folder before it ends the process.
#[cfg(unix)]
#[allow(unsafe_code)]
fn watch_signals(state: Arc<Mutex<State>>) -> io::Result<()> {
    signals::watch(move |signal| {
        let mut state = lock(&state);
        match state.linker {
            // SAFETY: It takes only numbers.
            Some(linker) => _ = unsafe { libc::kill(linker as libc::pid_t, signal) },
            None => {
                state.remove_folder();
                signals::obey(signal);
            }
        }
    })
}
