//! Direct3D's DXBC files and Metal's libraries.

use crate::bytes::{slice_at, u16_at, u32_at, u64_at};
use crate::{Error, Kind};
use std::collections::BTreeMap;

/// A named range of a container.
pub(crate) type Part<'a> = (&'a [u8], &'a [u8]);

/// The DXBC part that holds the shader. `ILDB` is a copy with debug info, and `STAT` one without code.
pub(crate) const SHADER_PART: &str = "DXIL";

pub(crate) fn dxbc_parts(bytes: &[u8]) -> Result<Vec<Part<'_>>, Error> {
    let damaged = |reason| Error::damaged(Kind::Dxbc, reason);
    let offsets = u32_at(bytes, 28)
        .and_then(|count| slice_at(bytes, 32, 4 * u64::from(count)))
        .ok_or_else(|| damaged("the list of parts is cut short"))?;
    let mut parts = Vec::new();
    for offset in offsets.chunks_exact(4) {
        let (name, data) = dxbc_part(bytes, offset).ok_or_else(|| damaged("a part lies past the end of the file"))?;
        // Before shader model 6, `STAT` holds counters and no program.
        let program = data.get(8..).filter(|program| program.starts_with(b"DXIL"));
        match (name, program) {
            (b"DXIL" | b"ILDB" | b"STAT", Some(program)) => {
                parts.push((name, dxil_bitcode(program).ok_or_else(|| damaged("bitcode lies outside its part"))?));
            }
            (b"DXIL" | b"ILDB", None) => return Err(damaged("a program has no DXIL header")),
            _ => {}
        }
    }
    Ok(parts)
}

fn dxbc_part<'a>(bytes: &'a [u8], offset: &[u8]) -> Option<Part<'a>> {
    let part = bytes.get(u32_at(offset, 0)? as usize..)?;
    Some((part.get(..4)?, slice_at(part, 8, u32_at(part, 4)?.into())?))
}

fn dxil_bitcode(program: &[u8]) -> Option<&[u8]> {
    slice_at(program, u32_at(program, 8)?.into(), u32_at(program, 12)?.into())
}

/// Cuts the bitcode section where each function starts, since early libraries record no sizes.
pub(crate) fn metallib_parts(bytes: &[u8]) -> Result<Vec<Part<'_>>, Error> {
    let damaged = |reason| Error::damaged(Kind::Metallib, reason);
    let mut section = u64_at(bytes, 0x48)
        .and_then(|offset| slice_at(bytes, offset, u64_at(bytes, 0x50)?))
        .ok_or_else(|| damaged("the bitcode section lies past the end of the file"))?;
    let mut starts = metal_functions(bytes).ok_or_else(|| damaged("the list of functions is cut short"))?;
    // A dynamic library has bitcode that no function names.
    starts.entry(0).or_default();
    let mut parts = Vec::new();
    for (start, name) in starts.into_iter().rev() {
        let (before, bitcode) =
            section.split_at_checked(start).ok_or_else(|| damaged("a function lies outside the bitcode section"))?;
        parts.push((name, bitcode));
        section = before;
    }
    parts.reverse();
    Ok(parts)
}

/// The name of the function at each offset of the bitcode section.
fn metal_functions(bytes: &[u8]) -> Option<BTreeMap<usize, &[u8]>> {
    let list = bytes.get(usize::try_from(u64_at(bytes, 0x18)?).ok()?..)?;
    let mut rest = list.get(4..)?;
    let mut functions = BTreeMap::new();
    for _ in 0..u32_at(list, 0)? {
        // A function is its size and then tagged values, up to `ENDT`.
        rest = rest.get(4..)?;
        let (mut name, mut start) = (&[][..], None);
        while !rest.starts_with(b"ENDT") {
            let value = slice_at(rest, 6, u16_at(rest, 4)?.into())?;
            match rest.get(..4)? {
                b"NAME" => name = value.strip_suffix(b"\0").unwrap_or(value),
                b"OFFT" => start = Some(usize::try_from(u64_at(value, 16)?).ok()?),
                _ => {}
            }
            rest = rest.get(6 + value.len()..)?;
        }
        rest = rest.get(4..)?;
        if let Some(start) = start {
            functions.entry(start).or_insert(name);
        }
    }
    Some(functions)
}
