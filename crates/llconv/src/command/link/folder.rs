//! The temporary folder of a link.
//!
//! ThinLTO's cache keys and its output depend on the paths of its inputs, so a copy must have the same path in every
//! link. Links from one working folder therefore share a temporary one, and the last to end removes it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

pub struct Folder {
    pub path: PathBuf,
    /// The folder itself, with a shared lock on it. None if it is this link's alone.
    #[cfg_attr(not(unix), allow(dead_code))]
    lock: Option<File>,
}

fn create(path: &Path) -> io::Result<()> {
    #[cfg_attr(not(unix), allow(unused_mut))]
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.create(path)
}

/// None if the name is taken by anything but a private folder of this user's.
#[cfg(unix)]
fn join(path: &Path) -> Option<Folder> {
    use std::os::unix::fs::MetadataExt;
    let is_private = |found: &fs::Metadata| {
        found.is_dir() && found.uid() == rustix::process::geteuid().as_raw() && found.mode() & 0o077 == 0
    };
    let attempt = |_| {
        _ = create(path);
        fs::symlink_metadata(path).ok().filter(is_private)?;
        let lock = File::open(path).ok()?;
        rustix::fs::flock(&lock, rustix::fs::FlockOperation::LockShared).ok()?;
        // Another link may have removed it meanwhile.
        let is_there = fs::symlink_metadata(path).ok().filter(is_private)?.ino() == lock.metadata().ok()?.ino();
        is_there.then(|| Folder { path: path.to_owned(), lock: Some(lock) })
    };
    (0..8).find_map(attempt)
}

#[cfg(not(unix))]
fn join(path: &Path) -> Option<Folder> {
    create(path).ok().map(|()| Folder { path: path.to_owned(), lock: None })
}

impl Folder {
    /// Under this name if that can be had.
    pub fn open(name: &str) -> io::Result<Folder> {
        let parent = std::path::absolute(std::env::temp_dir())?;
        if let Some(folder) = join(&parent.join(name)) {
            return Ok(folder);
        }
        let made = tempfile::Builder::new().prefix(name).disable_cleanup(true).make_in(parent, create)?;
        Ok(Folder { path: made.path().to_owned(), lock: None })
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        #[cfg(unix)]
        if let Some(lock) = &self.lock {
            use rustix::fs::{FlockOperation, flock};
            if flock(lock, FlockOperation::Unlock)
                .and_then(|()| flock(lock, FlockOperation::NonBlockingLockExclusive))
                .is_err()
            {
                return;
            }
            // Another link may have removed it meanwhile, and a third made a new one.
            let identity =
                |found: io::Result<fs::Metadata>| found.ok().map(|found| std::os::unix::fs::MetadataExt::ino(&found));
            if identity(fs::symlink_metadata(&self.path)) != identity(lock.metadata()) {
                return;
            }
        }
        _ = fs::remove_dir_all(&self.path);
    }
}
