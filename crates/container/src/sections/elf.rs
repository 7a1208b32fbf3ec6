//! ELF: what follows the section moves, unless a segment holds it in place.

use object::read::elf::{ElfFile32, ElfFile64, ProgramHeader};
use object::{Endian, bytes_of, elf};

use super::{MAX_ALIGNMENT, Replacement};
use crate::patch::{Field, Patch, padded};
use crate::{Error, Kind};

struct Section<'a> {
    flags: Field<'a>,
    address: Field<'a>,
    offset: Field<'a>,
    size: Field<'a>,
    alignment: Field<'a>,
}

struct Layout<'a> {
    is_big_endian: bool,
    sections: Vec<Section<'a>>,
    /// The offsets of the tables of sections and of segments.
    tables: [Field<'a>; 2],
    end_of_segments: u64,
    /// The value and size of each symbol in the section.
    symbols: Vec<[Field<'a>; 2]>,
}

macro_rules! for_class {
    ($name:ident, $file:ty) => {
        pub(super) fn $name(file: &$file, new: &Replacement<'_>) -> Result<Vec<u8>, Error> {
            let (endian, header, table) = (file.endian(), file.elf_header(), file.elf_symbol_table());
            let sections = file.elf_section_table().iter().map(|section| Section {
                flags: bytes_of(&section.sh_flags),
                address: bytes_of(&section.sh_addr),
                offset: bytes_of(&section.sh_offset),
                size: bytes_of(&section.sh_size),
                alignment: bytes_of(&section.sh_addralign),
            });
            let segments = file.elf_program_headers().iter().map(|segment| segment.file_range(endian));
            let symbols = table.enumerate().filter(|&(index, symbol)| {
                symbol.st_type() != elf::STT_SECTION
                    && table.symbol_section(endian, symbol, index) == Ok(Some(new.index))
            });
            let layout = Layout {
                is_big_endian: endian.is_big_endian(),
                sections: sections.collect(),
                tables: [bytes_of(&header.e_shoff), bytes_of(&header.e_phoff)],
                end_of_segments: segments.map(|(offset, size)| offset.saturating_add(size)).max().unwrap_or(0),
                symbols: symbols.map(|(_, symbol)| [bytes_of(&symbol.st_value), bytes_of(&symbol.st_size)]).collect(),
            };
            replace(&layout, new)
        }
    };
}

for_class!(replace_32, ElfFile32<'_>);
for_class!(replace_64, ElfFile64<'_>);

fn replace(layout: &Layout<'_>, new: &Replacement<'_>) -> Result<Vec<u8>, Error> {
    let mut patch = Patch::new(new.file, layout.is_big_endian);
    let own = layout.sections.get(new.index.0).ok_or_else(|| Error::damaged(Kind::Elf, "a section is missing"))?;
    patch.set(own.size, new.len());
    for &[value, size] in &layout.symbols {
        let offset = patch.get(value).saturating_sub(patch.get(own.address));
        let is_whole = patch.get(size) == new.old.len() as u64;
        patch.set(value, patch.get(value) - offset.saturating_sub(new.len()));
        patch.set(size, if is_whole { new.len() } else { patch.get(size).min(new.len().saturating_sub(offset)) });
    }
    let alignment_of =
        |patch: &Patch<'_>, section: &Section<'_>| patch.get(section.alignment).clamp(8, MAX_ALIGNMENT) as usize;
    if layout.end_of_segments <= new.old.start as u64 {
        let later = layout.sections.iter().filter(|section| patch.get(section.offset) >= new.old.end as u64);
        let alignment = later.map(|section| alignment_of(&patch, section)).max().unwrap_or(8);
        let offsets = layout.sections.iter().map(|section| section.offset).chain(layout.tables);
        return patch.splice(new.old.clone(), &padded(new.contents, new.old.len(), alignment), offsets);
    }
    if new.fits() {
        patch.overwrite(new.old.clone(), new.contents);
        return patch.finish();
    }
    // Tools find it by its header, and the program does not read it, so it can leave the image.
    let offset = new.file.len().next_multiple_of(alignment_of(&patch, own));
    patch.overwrite(new.old.clone(), &[]);
    patch.set(own.offset, offset as u64);
    patch.set(own.address, 0);
    patch.set(own.flags, patch.get(own.flags) & !u64::from(elf::SHF_ALLOC));
    let mut bytes = patch.finish()?;
    bytes.resize(offset, 0);
    bytes.extend(new.contents);
    Ok(bytes)
}
