//! Mach-O: code and debug info hold the addresses of sections, so no other section may move. One that has grown goes to
//! the end of its segment.

use object::read::macho::{LoadCommandData, LoadCommandVariant, MachOFile32, MachOFile64, Segment};
use object::{Endian, Endianness, bytes_of, macho};

use super::{NO_ROOM, Replacement};
use crate::bytes::slice_at;
use crate::patch::{Field, Patch, padded};
use crate::{Error, Kind};

const ALIGNMENT: usize = 16;

#[derive(Default)]
struct Layout<'a> {
    /// The section's address, size and offset.
    section: [Field<'a>; 3],
    /// Its segment's address and size in memory, and offset and size in the file.
    segment: [Field<'a>; 4],
    /// Every other offset into the file.
    offsets: Vec<Field<'a>>,
    /// The values of the symbols in the section.
    symbols: Vec<Field<'a>>,
    is_object: bool,
}

macro_rules! for_class {
    ($name:ident, $file:ty, $segment:ident) => {
        pub(super) fn $name(file: &$file, new: &Replacement<'_>) -> Result<Vec<u8>, Error> {
            let (endian, mut layout, mut number) = (file.endian(), Layout::default(), 0);
            let damaged = |error| Error::damaged(Kind::MachO, error);
            for command in file.macho_load_commands().map_err(damaged)? {
                let command = command.map_err(damaged)?;
                layout.offsets.extend(table_offsets(command).map_err(damaged)?);
                let Some((segment, data)) = command.$segment().map_err(damaged)? else { continue };
                for section in segment.sections(endian, data).map_err(damaged)? {
                    number += 1;
                    layout.offsets.push(bytes_of(&section.reloff));
                    if number == new.index.0 {
                        layout.section = [bytes_of(&section.addr), bytes_of(&section.size), bytes_of(&section.offset)];
                        layout.segment =
                            [&segment.vmaddr, &segment.vmsize, &segment.fileoff, &segment.filesize].map(bytes_of);
                    }
                }
            }
            let symbols = file.macho_symbol_table().iter().filter(|symbol| usize::from(symbol.n_sect) == new.index.0);
            layout.symbols = symbols.map(|symbol| bytes_of(&symbol.n_value)).collect();
            layout.is_object = file.macho_header().filetype.get(endian) == macho::MH_OBJECT;
            replace(layout, Patch::new(new.file, endian.is_big_endian()), new)
        }
    };
}

for_class!(replace_32, MachOFile32<'_>, segment_32);
for_class!(replace_64, MachOFile64<'_>, segment_64);

/// The offsets in the commands that an object file may have.
fn table_offsets(command: LoadCommandData<'_, Endianness>) -> object::Result<Vec<Field<'_>>> {
    let offsets = match command.variant()? {
        LoadCommandVariant::Symtab(table) => vec![&table.symoff, &table.stroff],
        LoadCommandVariant::Dysymtab(table) => {
            vec![
                &table.tocoff,
                &table.modtaboff,
                &table.extrefsymoff,
                &table.indirectsymoff,
                &table.extreloff,
                &table.locreloff,
            ]
        }
        LoadCommandVariant::LinkeditData(data) => vec![&data.dataoff],
        _ => Vec::new(),
    };
    Ok(offsets.into_iter().map(bytes_of).collect())
}

fn replace(layout: Layout<'_>, mut patch: Patch<'_>, new: &Replacement<'_>) -> Result<Vec<u8>, Error> {
    let Layout { section: [address, size, offset], segment, offsets, symbols, is_object } = layout;
    let damaged = || Error::damaged(Kind::MachO, "a segment lies outside the file");
    let [segment_address, memory_size, segment_offset, file_size] = segment.map(|field| patch.get(field));
    let end = slice_at(new.file, segment_offset, file_size).filter(|_| !size.is_empty()).ok_or_else(damaged)?;
    let (end, old_address) = (segment_offset as usize + end.len(), patch.get(address));
    let end_address =
        segment_address.checked_add(memory_size).and_then(|end| end.checked_next_multiple_of(ALIGNMENT as u64));
    let new_address = if new.fits() { old_address } else { end_address.ok_or_else(damaged)? };
    patch.set(size, new.len());
    patch.set(address, new_address);
    for value in symbols {
        patch.set(value, new_address.saturating_add(patch.get(value).saturating_sub(old_address).min(new.len())));
    }
    if new.fits() {
        patch.overwrite(new.old.clone(), new.contents);
        return patch.finish();
    }
    if !is_object {
        return Err(NO_ROOM);
    }
    let lead = end.next_multiple_of(ALIGNMENT) - end;
    let added = padded(&[&[0; ALIGNMENT][..lead], new.contents].concat(), 0, ALIGNMENT);
    let file_size = file_size + added.len() as u64;
    patch.overwrite(new.old.clone(), &[]);
    patch.set(offset, (end + lead) as u64);
    patch.set(segment[1], (new_address - segment_address).saturating_add(new.len()).max(file_size));
    patch.set(segment[3], file_size);
    patch.splice(end..end, &added, offsets)
}
