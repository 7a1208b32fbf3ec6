//! A file that is written beside its destination, and takes its place once it is whole.

use std::collections::BTreeMap;
use std::fs::{File, Permissions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempPath;

/// The files being written. One that is dropped from here is removed.
static UNFINISHED: Mutex<BTreeMap<PathBuf, TempPath>> = Mutex::new(BTreeMap::new());

/// While this is held, no signal ends the process.
fn unfinished() -> MutexGuard<'static, BTreeMap<PathBuf, TempPath>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Where no thread can start, the file is written all the same.
#[cfg(unix)]
fn watch_signals() {
    static WATCHING: std::sync::Once = std::sync::Once::new();
    let clean_up = |signal| {
        let mut files = unfinished();
        files.clear();
        super::signals::obey(signal);
    };
    WATCHING.call_once(|| _ = super::signals::watch(clean_up));
}

/// Removes its file however the writing ends, by a timeout's unwinding too.
struct Entry(PathBuf);

impl Drop for Entry {
    fn drop(&mut self) {
        unfinished().remove(&self.0);
    }
}

/// Starts each piece on its way to the disk. File systems do that for all of a file as it replaces another, and the
/// renaming would wait for it. It would also wait while the old file leaves the cache, so that goes piece by piece too.
#[cfg(target_os = "linux")]
struct WrittenAhead<'a> {
    file: &'a File,
    length: u64,
    old: Option<File>,
}

#[cfg(target_os = "linux")]
impl Write for WrittenAhead<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        const PIECE: u64 = 2 << 20;
        let (piece, written) = (self.length / PIECE, self.file.write(bytes)?);
        self.length += written as u64;
        if let Ok(whole) = ((self.length / PIECE - piece) * PIECE).try_into() {
            // Pages that are not written yet stay in the cache.
            for file in [self.file].into_iter().chain(&self.old) {
                _ = rustix::fs::fadvise(file, piece * PIECE, Some(whole), rustix::fs::Advice::DontNeed);
            }
        }
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// `permissions` are those of the old file, if there is one.
pub fn replace(
    path: &Path,
    permissions: Option<Permissions>,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    #[cfg(unix)]
    watch_signals();
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let (mut file, entry) = {
        let mut files = unfinished();
        // Unlike the library's own temporary files, this one gets the permissions of any new file.
        let made = tempfile::Builder::new().prefix(".llconv-").make_in(folder, |path| File::create_new(path))?;
        let (file, temporary) = made.into_parts();
        let entry = Entry(temporary.to_path_buf());
        files.insert(entry.0.clone(), temporary);
        (file, entry)
    };
    permissions.clone().map_or(Ok(()), |permissions| file.set_permissions(permissions))?;
    match permissions {
        #[cfg(target_os = "linux")]
        Some(_) => fill(&mut WrittenAhead { file: &file, length: 0, old: File::open(path).ok() })?,
        _ => fill(&mut file)?,
    }
    drop(file);
    let mut files = unfinished();
    let temporary = files.remove(&entry.0).ok_or(io::ErrorKind::Interrupted)?;
    temporary.persist(path).map_err(|error| error.error)
}
