//! COFF: in an object what follows the section moves, and in an image nothing can.

use object::read::coff::{CoffFile, CoffHeader, ImageSymbol};
use object::read::pe::{ImageNtHeaders, ImageOptionalHeader, PeFile};
use object::{Object, bytes_of};

use super::{NO_ROOM, Replacement};
use crate::bytes::slice_at;
use crate::patch::{Field, Patch, padded, range_in};
use crate::{Error, Kind};

fn damaged(error: object::Error) -> Error {
    Error::damaged(Kind::Coff, error)
}

pub(super) fn replace<'a, Header: CoffHeader>(
    file: &CoffFile<'a, &'a [u8], Header>,
    symbol_table_offset: Field<'_>,
    new: &Replacement<'_>,
) -> Result<Vec<u8>, Error> {
    let (mut patch, sections, symbols) =
        (Patch::new(new.file, false), file.coff_section_table(), file.coff_symbol_table());
    patch.set(bytes_of(&sections.section(new.index).map_err(damaged)?.size_of_raw_data), new.len());
    for (index, _) in
        symbols.iter().filter(|(_, symbol)| symbol.has_aux_section() && symbol.section() == Some(new.index))
    {
        let definition = symbols.aux_section(index).map_err(damaged)?;
        patch.set(bytes_of(&definition.length), new.len());
        // Zero stands for none. Only comdats are compared by it.
        patch.set(bytes_of(&definition.check_sum), 0);
    }
    let offsets = sections.iter().flat_map(|section| {
        [&section.pointer_to_raw_data, &section.pointer_to_relocations, &section.pointer_to_linenumbers].map(bytes_of)
    });
    patch.splice(new.old.clone(), &padded(new.contents, new.old.len(), 4), offsets.chain([symbol_table_offset]))
}

pub(super) fn replace_in_image<Headers: ImageNtHeaders>(
    file: &PeFile<'_, Headers>,
    new: &Replacement<'_>,
) -> Result<Vec<u8>, Error> {
    let (mut patch, section) =
        (Patch::new(new.file, false), file.section_by_index(new.index).map_err(damaged)?.pe_section());
    let page = u64::from(file.nt_headers().optional_header().section_alignment().max(1));
    let pages_end = patch.get(bytes_of(&section.virtual_size)).next_multiple_of(page);
    let room = slice_at(new.file, new.old.start as u64, patch.get(bytes_of(&section.size_of_raw_data)));
    let room = room.filter(|room| new.len() <= pages_end.min(room.len() as u64)).ok_or(NO_ROOM)?;
    patch.overwrite(range_in(new.file, room), new.contents);
    // The loader allows no page between sections.
    patch.set(bytes_of(&section.virtual_size), new.len().max(pages_end.saturating_sub(page - 1)));
    patch.finish()
}
