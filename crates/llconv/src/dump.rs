//! The listing of a file's blocks and records.

use std::io::{self, Write};

use crate::{Error, Wrapper};

/// Lists the blocks and records of bitcode, wrapped or not, with their bit offsets.
///
/// Damage ends the listing with an error of the kind [`io::ErrorKind::InvalidData`], whose source is an [`Error`].
/// The listing is for people, and its form may change between versions.
pub fn dump(bytes: &[u8], out: &mut dyn Write) -> io::Result<()> {
    let invalid = |error: Error| io::Error::new(io::ErrorKind::InvalidData, error);
    let (_, raw) = Wrapper::split(bytes).map_err(invalid)?;
    llconv_bitcode::dump(raw, out)?.map_err(|error| invalid(Error::bitcode(error)))
}
