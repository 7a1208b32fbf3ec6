//! The contents of an input file.

use std::fs::File;
use std::io;
use std::ops::Deref;
use std::path::Path;

use llconv_ir::limits::INPUT_BYTES;
use memmap2::Mmap;

use super::files;

/// From this size on a file is mapped into memory. Pipes and devices have no size.
const MAPPED_BYTES: u64 = 1 << 20;

pub enum Bytes {
    Read(Vec<u8>),
    Mapped(Mmap),
}

impl Bytes {
    #[allow(unsafe_code)]
    pub fn of(path: &Path) -> io::Result<Bytes> {
        if !(MAPPED_BYTES..=INPUT_BYTES).contains(&path.metadata()?.len()) {
            return files::read(path).map(Bytes::Read);
        }
        // A copy would take a tenth of the time of `as`, and a quarter of that of `info`.
        // SAFETY: Nothing may write to the file meanwhile. We replace files only by renaming.
        unsafe { Mmap::map(&File::open(path)?) }.map(Bytes::Mapped)
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Bytes::Read(bytes) => bytes,
            Bytes::Mapped(bytes) => bytes,
        }
    }
}
