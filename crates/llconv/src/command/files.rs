//! Reading and writing files, as both commands do.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use llconv_ir::limits::INPUT_BYTES;

use super::replacement::replace;

/// Reads all of `source`, which should have `expected` bytes.
pub fn read_within_limit(source: impl Read, expected: u64) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other("the file is larger than the limit of 4 GiB");
    let mut bytes = Vec::new();
    bytes
        .try_reserve_exact(usize::try_from(expected).ok().filter(|_| expected <= INPUT_BYTES).ok_or_else(too_large)?)?;
    let len = source.take(INPUT_BYTES + 1).read_to_end(&mut bytes)?;
    if len as u64 > INPUT_BYTES { Err(too_large()) } else { Ok(bytes) }
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    File::open(path).and_then(|file| read_within_limit(&file, file.metadata()?.len()))
}

/// Enough of a regular file to tell its format.
pub fn head(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    if path.is_file() {
        _ = File::open(path).and_then(|file| file.take(1024).read_to_end(&mut bytes));
    }
    bytes
}

pub fn is_same(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

/// Lets those who may read `path` run it, if they may run `model`.
#[cfg_attr(not(unix), allow(unused_variables))]
pub fn make_executable_like(model: &Path, path: &Path) -> io::Result<()> {
    #[cfg(unix)]
    if let Some(model) = model.metadata().ok().filter(fs::Metadata::is_file) {
        use std::os::unix::fs::PermissionsExt;
        let mode = path.metadata()?.permissions().mode();
        let added = model.permissions().mode() & (mode >> 2) & 0o111;
        if added != 0 {
            fs::set_permissions(path, fs::Permissions::from_mode(mode | added))?;
        }
    }
    Ok(())
}

/// The path with the extension `new`, in place of `old` and after any other, as LLVM's tools name their output.
pub fn beside(input: &Path, old: &str, new: &str) -> PathBuf {
    let has_old = input.extension().is_some_and(|extension| extension == old);
    let mut name = if has_old { input.with_extension("") } else { input.to_owned() };
    name.as_mut_os_string().push(format!(".{new}"));
    name
}

/// Writes a whole file or none: the old one stays until the new one is complete.
pub fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let is_descriptor = path == Path::new("/dev/stdout") || path.starts_with("/dev/fd");
    match fs::metadata(path) {
        // A device, a pipe or a file that the caller holds open cannot be replaced.
        Ok(existing) if !existing.is_file() || is_descriptor => fill(&mut File::options().append(true).open(path)?),
        Ok(existing) => replace(&fs::canonicalize(path)?, Some(existing.permissions()), fill),
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        Err(_) => match fs::read_link(path) {
            Ok(target) => write(&path.with_file_name(target), fill),
            Err(_) => replace(path, None, fill),
        },
    }
}
