//! The names that an archive's symbol table lists for a native member.

use crate::{Error, Kind};
use object::read::coff::ImportFile;
use object::{BinaryFormat, File, FileKind, Object, ObjectSection, ObjectSymbol, SymbolKind};
use wasmparser::{BinaryReader, Linking, LinkingSectionReader, SymbolFlags, SymbolInfo};

/// A member that is no object defines nothing.
pub(crate) fn defined_symbols(bytes: &[u8]) -> Result<Vec<Vec<u8>>, Error> {
    if FileKind::parse(bytes) == Ok(FileKind::CoffImport) {
        return import_symbols(bytes);
    }
    let Ok(file) = File::parse(bytes) else { return Ok(Vec::new()) };
    if file.format() == BinaryFormat::Wasm {
        let Some(Ok(linking)) = file.section_by_name("linking").map(|section| section.data()) else {
            return Ok(Vec::new());
        };
        return wasm_symbols(linking).map_err(|error| Error::damaged(Kind::Wasm, error));
    }
    let defined = file.symbols().filter(|symbol| {
        // Mach-O writes a common symbol as an undefined one whose value is its size.
        let is_common = file.format() == BinaryFormat::MachO && symbol.address() != 0;
        symbol.is_global()
            && (!symbol.is_undefined() || is_common)
            && !matches!(symbol.kind(), SymbolKind::File | SymbolKind::Section)
    });
    let names = defined.map(|symbol| symbol.name_bytes().map(<[u8]>::to_vec));
    names.collect::<Result<_, _>>().map_err(|error| Error::damaged(Kind::of(bytes).unwrap_or(Kind::Archive), error))
}

/// `object` loses the names of defined globals.
fn wasm_symbols(linking: &[u8]) -> wasmparser::Result<Vec<Vec<u8>>> {
    let mut names = Vec::new();
    for subsection in LinkingSectionReader::new(BinaryReader::new(linking, 0))? {
        let Linking::SymbolTable(symbols) = subsection? else { continue };
        for symbol in symbols {
            let (flags, name) = match symbol? {
                SymbolInfo::Data { flags, name, .. }
                | SymbolInfo::Func { flags, name: Some(name), .. }
                | SymbolInfo::Global { flags, name: Some(name), .. }
                | SymbolInfo::Event { flags, name: Some(name), .. }
                | SymbolInfo::Table { flags, name: Some(name), .. } => (flags, name),
                _ => continue,
            };
            if !flags.intersects(SymbolFlags::UNDEFINED | SymbolFlags::BINDING_LOCAL) {
                names.push(name.into());
            }
        }
    }
    Ok(names)
}

/// A member of a Windows import library.
fn import_symbols(bytes: &[u8]) -> Result<Vec<Vec<u8>>, Error> {
    // The archive writer's reader panics on a name that is not UTF-8.
    let import = ImportFile::parse(bytes).map_err(|error| Error::damaged(Kind::Coff, error))?;
    str::from_utf8(import.symbol()).map_err(|error| Error::damaged(Kind::Coff, error))?;
    let mut names = Vec::new();
    (ar_archive_writer::DEFAULT_OBJECT_READER.get_symbols)(bytes, &mut |name| {
        names.push(name.to_vec());
        Ok(())
    })?;
    Ok(names)
}
