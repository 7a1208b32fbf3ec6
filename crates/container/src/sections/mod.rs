//! Gives one section of an object file new contents.

mod coff;
mod elf;
mod macho;
mod wasm;

use std::ops::Range;

use object::{File, Object, ObjectSection, SectionIndex};

use crate::patch::range_in;
use crate::{Error, Kind};

/// Hostile headers may ask for any alignment. No linker needs more in a file.
const MAX_ALIGNMENT: u64 = 1 << 16;

const NO_ROOM: Error =
    Error::Unsupported("translated, its bitcode outgrows its place in this linked file; translate before linking");

struct Replacement<'r> {
    file: &'r [u8],
    index: SectionIndex,
    /// Where the section's bytes are now.
    old: Range<usize>,
    contents: &'r [u8],
}

impl Replacement<'_> {
    fn fits(&self) -> bool {
        self.contents.len() <= self.old.len()
    }

    fn len(&self) -> u64 {
        self.contents.len() as u64
    }
}

pub(crate) fn replace(bytes: &[u8], kind: Kind, position: usize, contents: &[u8]) -> Result<Vec<u8>, Error> {
    let damaged = |error| Error::damaged(kind, error);
    let file = File::parse(bytes).map_err(damaged)?;
    let section = file.sections().nth(position).map(|section| Ok((section.index(), section.data()?)));
    let Some((index, old @ [_, ..])) = section.transpose().map_err(damaged)? else {
        return Err(Error::damaged(kind, "its sections overlap its headers"));
    };
    let new = Replacement { file: bytes, index, old: range_in(bytes, old), contents };
    match &file {
        File::Elf32(file) => elf::replace_32(file, &new),
        File::Elf64(file) => elf::replace_64(file, &new),
        File::MachO32(file) => macho::replace_32(file, &new),
        File::MachO64(file) => macho::replace_64(file, &new),
        File::Coff(file) => coff::replace(file, object::bytes_of(&file.coff_header().pointer_to_symbol_table), &new),
        File::CoffBig(file) => coff::replace(file, object::bytes_of(&file.coff_header().pointer_to_symbol_table), &new),
        File::Pe32(file) => coff::replace_in_image(file, &new),
        File::Pe64(file) => coff::replace_in_image(file, &new),
        _ => wasm::replace(&new),
    }
}
