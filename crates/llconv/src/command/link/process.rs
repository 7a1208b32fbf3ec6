//! Runs the linker, and removes the temporary folder however the link ends.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::folder::Folder;
use super::linker::cannot_run;
use crate::command::failure::Failure;
use crate::command::output;
#[cfg(unix)]
use crate::command::signals;

/// What a signal has to know.
#[derive(Default)]
struct State {
    folder: Option<Folder>,
    linker: Option<u32>,
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What one link has to clean up. Its folder is opened when it is first written to.
pub struct Workspace {
    name: String,
    state: Arc<Mutex<State>>,
}

impl Workspace {
    pub fn new(name: String) -> Workspace {
        Workspace { name, state: Arc::default() }
    }

    fn open(&self) -> io::Result<Folder> {
        #[cfg(unix)]
        watch_signals(self.state.clone())?;
        Folder::open(&self.name)
    }

    /// Returns the whole path.
    pub fn write(&self, within: &Path, contents: &[u8]) -> Result<PathBuf, Failure> {
        // While the lock is held, no signal removes the folder.
        let mut state = lock(&self.state);
        let folder = match &state.folder {
            Some(folder) => folder,
            None => state.folder.insert(self.open().map_err(|error| Failure::io("the temporary folder", &error))?),
        };
        let path = folder.path.join(within);
        // Another link may be reading the file, so it is replaced whole.
        let replace = |parent: &Path| {
            fs::create_dir_all(parent)?;
            let mut file = tempfile::NamedTempFile::new_in(parent)?;
            file.write_all(contents)?;
            file.persist(&path).map(drop).map_err(|error| error.error)
        };
        let written = replace(path.parent().unwrap_or(&folder.path));
        written.map_err(|error| Failure::io(output::shown(&path), &error)).map(|()| path)
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        lock(&self.state).folder = None;
    }
}

pub fn run(program: &OsStr, arguments: &[OsString], workspace: &Workspace) -> Result<ExitStatus, Failure> {
    let mut linker = {
        let mut state = lock(&workspace.state);
        let linker = Command::new(program).args(arguments).spawn().map_err(|error| cannot_run(program, &error))?;
        state.linker = Some(linker.id());
        linker
    };
    let status = linker.wait();
    lock(&workspace.state).linker = None;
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
                state.folder = None;
                signals::obey(signal);
            }
        }
    })
}
