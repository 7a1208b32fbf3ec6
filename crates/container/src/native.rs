//! Bitcode in the sections of ELF, Mach-O, COFF and WebAssembly files.

use crate::offload::BUNDLE_MAGIC;
use crate::stream::skip_padding;
use crate::{Error, Kind, Role};
use object::read::elf::{ElfFile, FileHeader, SectionHeader};
use object::{Endian, File, Object, ObjectSection, Section, SectionIndex};

/// A section that holds bitcode, or a container of it.
pub(crate) struct Carrier<'a> {
    /// Among the file's sections. WebAssembly's custom sections all have one index.
    pub(crate) position: usize,
    pub(crate) role: Role,
    /// The target in the name of an offload bundle's section.
    pub(crate) name: &'a [u8],
    /// Without leading padding.
    pub(crate) bytes: &'a [u8],
}

fn role(section: &Section<'_, '_>) -> Option<Role> {
    match section.name_bytes().ok()? {
        b".llvmbc" => Some(Role::Embedded),
        b".llvm.lto" => Some(Role::FatLto),
        b".llvm.offloading" => Some(Role::Offloading),
        b"__bitcode" if section.segment_name_bytes() == Ok(Some(b"__LLVM")) => Some(Role::Embedded),
        b"__bundle" if section.data().is_ok_and(|data| data.starts_with(b"xar!")) => Some(Role::XarBundle),
        name => name.starts_with(BUNDLE_MAGIC).then_some(Role::Offloading),
    }
}

/// A section that is only a marker is empty or all zeros.
fn carriers<'a, 'f>(file: &'f File<'a>) -> object::Result<Vec<(Section<'a, 'f>, Carrier<'a>)>> {
    let mut carriers = Vec::new();
    for (position, section) in file.sections().enumerate() {
        let Some(role) = role(&section) else { continue };
        let name = section.name_bytes()?.strip_prefix(BUNDLE_MAGIC).unwrap_or_default();
        let bytes = skip_padding(section.data()?);
        if !bytes.is_empty() {
            carriers.push((section, Carrier { position, role, name, bytes }));
        }
    }
    Ok(carriers)
}

pub(crate) fn sections(bytes: &[u8], kind: Kind) -> Result<Vec<Carrier<'_>>, Error> {
    let found = File::parse(bytes).and_then(|file| Ok(carriers(&file)?.into_iter().map(|found| found.1).collect()));
    found.map_err(|error| Error::damaged(kind, error))
}

/// A copy of the object whose bitcode sections have names that no tool looks for, or `None` if it has none.
pub fn hide_bitcode(bytes: &[u8], kind: Kind) -> Result<Option<Vec<u8>>, Error> {
    let damaged = |error| Error::damaged(kind, error);
    let file = File::parse(bytes).map_err(damaged)?;
    let mut copy = None;
    let carriers = carriers(&file).map_err(damaged)?;
    for (section, _) in carriers.iter().filter(|found| matches!(found.1.role, Role::Embedded | Role::FatLto)) {
        let (address, new) = rename(&file, section).map_err(damaged)?;
        let offset = address.wrapping_sub(bytes.as_ptr().addr());
        copy.get_or_insert_with(|| bytes.to_vec())
            .get_mut(offset..)
            .and_then(|rest| rest.get_mut(..new.len()))
            .ok_or_else(|| Error::damaged(kind, "a section's name lies outside the file"))?
            .copy_from_slice(&new);
    }
    Ok(copy)
}

/// The address of the bytes to overwrite, and their new values.
///
/// String tables are never touched: a symbol named `bc` may share its bytes with `.llvmbc`.
fn rename(file: &File<'_>, section: &Section<'_, '_>) -> object::Result<(usize, Vec<u8>)> {
    let index = section.index();
    let coff = |header: &object::pe::ImageSectionHeader| (header.name.as_ptr().addr(), b"llvmbc\0\0".to_vec());
    Ok(match file {
        File::Elf32(file) => drop_first_letter(file, index)?,
        File::Elf64(file) => drop_first_letter(file, index)?,
        File::Coff(file) => coff(file.section_by_index(index)?.coff_section()),
        File::CoffBig(file) => coff(file.section_by_index(index)?.coff_section()),
        File::Pe32(file) => coff(file.section_by_index(index)?.pe_section()),
        File::Pe64(file) => coff(file.section_by_index(index)?.pe_section()),
        // Mach-O and WebAssembly keep a name in its section's header.
        _ => (section.name_bytes()?.as_ptr().addr(), b"X".to_vec()),
    })
}

/// Advances `sh_name`, the first field of the section's header.
fn drop_first_letter<Elf: FileHeader>(
    file: &ElfFile<'_, Elf>,
    index: SectionIndex,
) -> object::Result<(usize, Vec<u8>)> {
    let header = file.elf_section_table().section(index)?;
    let name = header.sh_name(file.endian()).wrapping_add(1);
    let name = if file.endian().is_big_endian() { name.to_be_bytes() } else { name.to_le_bytes() };
    Ok((std::ptr::from_ref(header).addr(), name.to_vec()))
}
