//! WebAssembly: offsets count from the start of their section, so only this section's length changes.

use wasmparser::BinaryReader;

use super::Replacement;
use crate::{Error, Kind};

const PREAMBLE: usize = 8;

pub(super) fn replace(new: &Replacement<'_>) -> Result<Vec<u8>, Error> {
    let (length_at, name_at) = locate(new).map_err(|error| Error::damaged(Kind::Wasm, error))?;
    let name =
        new.file.get(name_at..new.old.start).ok_or_else(|| Error::damaged(Kind::Wasm, "a section has no name"))?;
    let length = u32::try_from(name.len() + new.contents.len())
        .map_err(|_| Error::Unsupported("translated, it is too large for a section"))?;
    // In five bytes, as LLVM writes it.
    let length: [u8; 5] = std::array::from_fn(|byte| (length >> (7 * byte)) as u8 & 0x7f | u8::from(byte < 4) << 7);
    Ok([&new.file[..length_at], &length, name, new.contents, &new.file[new.old.end..]].concat())
}

/// Where the section's length is, and where what that counts begins.
fn locate(new: &Replacement<'_>) -> wasmparser::Result<(usize, usize)> {
    let mut reader = BinaryReader::new(new.file, 0);
    reader.read_bytes(PREAMBLE)?;
    loop {
        reader.read_u8()?;
        let (length_at, length) = (reader.current_position(), reader.read_var_u32()?);
        let start = reader.current_position();
        reader.read_bytes(length as usize)?;
        if reader.current_position() >= new.old.end {
            return Ok((length_at, start));
        }
    }
}
