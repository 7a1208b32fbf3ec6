//! An input file.

use std::fs;
use std::io;
use std::path::Path;

use super::bytes::Bytes;
use super::failure::Failure;
use super::files::{self, read_within_limit};
use super::output;
use crate::Options;
use crate::guest::supervise;
use crate::input::{Found, Input, Load, UNNAMED};
use crate::printable::printable;

pub struct InputFile {
    name: String,
    pub bytes: Bytes,
    load: Box<Load<'static>>,
}

/// Reads a file, or standard input for `-`.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    if output::is_standard(path) { read_within_limit(io::stdin(), 0) } else { files::read(path) }
}

/// Reads the members of a thin archive, whose paths start at its folder.
pub fn members_beside(archive: &Path) -> Box<Load<'static>> {
    let folder = archive.parent().unwrap_or(Path::new("")).to_owned();
    Box::new(move |member| {
        let path = folder.join(member);
        if fs::metadata(&path)?.is_file() { files::read(&path) } else { Err(io::Error::other("not a regular file")) }
    })
}

impl InputFile {
    pub fn open(path: &Path) -> Result<InputFile, Failure> {
        let (name, bytes) = match output::is_standard(path) {
            true => (UNNAMED.to_owned(), read(path).map(Bytes::Read)),
            false => (path.to_string_lossy().into_owned(), Bytes::of(path)),
        };
        let bytes = bytes.map_err(|error| Failure::io(printable(&name), &error))?;
        Ok(InputFile { bytes, name, load: members_beside(path) })
    }

    pub fn input(&self) -> Input<'_> {
        Input { bytes: &self.bytes, name: &self.name, load: &*self.load }
    }

    /// Opens the file and hands it to `work`, which runs within the options' limits.
    pub fn process<T>(
        path: &Path,
        options: &Options,
        work: impl FnOnce(InputFile) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let mut file = InputFile::open(path)?;
        file.name = options.name.clone().unwrap_or(file.name);
        let label = file.input().label();
        supervise(options, || work(file)).map_err(|error| error.about(&label, &[]))?
    }
}

/// What was found, once its warnings are told.
pub fn told<T>(search: Found<T>) -> T {
    search.warnings.iter().for_each(output::tell);
    search.found
}
