//! Bitcode in the sections of ELF, Mach-O, COFF and WebAssembly files.

use crate::shader::Part;
use crate::stream::skip_padding;
use crate::{Error, Kind};
use object::read::elf::{ElfFile, FileHeader, SectionHeader};
use object::read::macho::{FatArch, MachOFatFile};
use object::{Endian, File, FileKind, Object, ObjectSection, Section, SectionIndex, macho};

fn is_bitcode_section(section: &Section<'_, '_>) -> bool {
    match section.name_bytes() {
        Ok(b".llvmbc" | b".llvm.lto") => true,
        Ok(b"__bitcode") => section.segment_name_bytes() == Ok(Some(b"__LLVM")),
        _ => false,
    }
}

/// The sections that hold bitcode, without leading padding. One that is only a marker is empty or all zeros.
fn bitcode_sections<'a, 'f>(file: &'f File<'a>) -> object::Result<Vec<(Section<'a, 'f>, &'a [u8])>> {
    let mut sections = Vec::new();
    for section in file.sections().filter(is_bitcode_section) {
        let data = skip_padding(section.data()?);
        if !data.is_empty() {
            sections.push((section, data));
        }
    }
    Ok(sections)
}

pub(crate) fn embedded_bitcode(bytes: &[u8], kind: Kind) -> Result<Vec<&[u8]>, Error> {
    let damaged = |error| Error::damaged(kind, error);
    let file = File::parse(bytes).map_err(damaged)?;
    let sections: Vec<_> = bitcode_sections(&file).map_err(damaged)?.into_iter().map(|(_, data)| data).collect();
    if sections.iter().any(|data| !Kind::of(data).is_some_and(Kind::is_bitcode)) {
        return Err(Error::damaged(kind, "its bitcode section holds something else"));
    }
    if sections.is_empty() && kind == Kind::MachO && file.sections().any(|section| is_bundle(&section)) {
        return Err(Error::Unsupported("its bitcode is in a xar bundle (__LLVM,__bundle); unpack that first"));
    }
    Ok(sections)
}

fn is_bundle(section: &Section<'_, '_>) -> bool {
    section.name_bytes() == Ok(b"__bundle") && section.data().is_ok_and(|data| data.starts_with(b"xar!"))
}

/// The slices of a universal file, named by architecture.
pub(crate) fn fat_slices(bytes: &[u8]) -> Result<Vec<Part<'_>>, Error> {
    fn slices<Arch: FatArch>(bytes: &[u8]) -> object::Result<Vec<Part<'_>>> {
        let file = MachOFatFile::<Arch>::parse(bytes)?;
        file.arches().iter().map(|arch| Ok((architecture_name(arch).as_bytes(), arch.data(bytes)?))).collect()
    }
    match FileKind::parse(bytes) {
        Ok(FileKind::MachOFat64) => slices::<macho::FatArch64>(bytes),
        _ => slices::<macho::FatArch32>(bytes),
    }
    .map_err(|error| Error::damaged(Kind::FatMachO, error))
}

fn architecture_name(arch: &impl FatArch) -> &'static str {
    match (arch.cputype(), arch.cpusubtype() & !macho::CPU_SUBTYPE_MASK) {
        (macho::CPU_TYPE_X86, _) => "i386",
        (macho::CPU_TYPE_X86_64, macho::CPU_SUBTYPE_X86_64_H) => "x86_64h",
        (macho::CPU_TYPE_X86_64, _) => "x86_64",
        (macho::CPU_TYPE_ARM, macho::CPU_SUBTYPE_ARM_V6) => "armv6",
        (macho::CPU_TYPE_ARM, macho::CPU_SUBTYPE_ARM_V7) => "armv7",
        (macho::CPU_TYPE_ARM, macho::CPU_SUBTYPE_ARM_V7S) => "armv7s",
        (macho::CPU_TYPE_ARM, macho::CPU_SUBTYPE_ARM_V7K) => "armv7k",
        (macho::CPU_TYPE_ARM, _) => "arm",
        (macho::CPU_TYPE_ARM64, macho::CPU_SUBTYPE_ARM64E) => "arm64e",
        (macho::CPU_TYPE_ARM64, _) => "arm64",
        (macho::CPU_TYPE_ARM64_32, _) => "arm64_32",
        (macho::CPU_TYPE_POWERPC, _) => "ppc",
        (macho::CPU_TYPE_POWERPC64, _) => "ppc64",
        _ => "unknown",
    }
}

/// A copy of the object whose bitcode sections have names that no tool looks for, or `None` if it has none.
pub(crate) fn hide_bitcode(bytes: &[u8], kind: Kind) -> Result<Option<Vec<u8>>, Error> {
    let damaged = |error| Error::damaged(kind, error);
    let file = File::parse(bytes).map_err(damaged)?;
    let mut copy = None;
    for (section, _) in bitcode_sections(&file).map_err(damaged)? {
        let (address, new) = rename(&file, &section).map_err(damaged)?;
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
