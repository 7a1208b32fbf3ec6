//! Fixtures, and builders for the containers that hold them.

use llconv_container::{Error, Found, Kind, Limits, find_modules};
use std::io::{Cursor, Write};

pub const LINUX: &[u8] = include_bytes!("../fixtures/linux.bc");
pub const APPLE: &[u8] = include_bytes!("../fixtures/apple.bc");
pub const TWO_MODULES: &[u8] = include_bytes!("../fixtures/two-modules.bc");
pub const ELF: &[u8] = include_bytes!("../fixtures/elf.o");
pub const MACHO: &[u8] = include_bytes!("../fixtures/macho.o");
pub const COFF: &[u8] = include_bytes!("../fixtures/coff.o");
pub const MARKERS: [&[u8]; 2] =
    [include_bytes!("../fixtures/elf-marker.o"), include_bytes!("../fixtures/macho-marker.o")];
pub const OBJECTS: [&[u8]; 6] = [
    ELF,
    include_bytes!("../fixtures/elf-big-endian.o"),
    include_bytes!("../fixtures/elf-fat-lto.o"),
    MACHO,
    COFF,
    include_bytes!("../fixtures/wasm.o"),
];

pub fn kind(bytes: &[u8]) -> Kind {
    Kind::of(bytes).unwrap()
}

pub fn no_files(path: &str) -> std::io::Result<Vec<u8>> {
    panic!("asked to load {path}")
}

pub fn find_within(bytes: &[u8], limits: Limits) -> Result<Found<'_>, Error> {
    find_modules(bytes, "input", limits, &mut no_files)
}

pub fn find(bytes: &[u8]) -> Found<'_> {
    find_within(bytes, Limits::default()).unwrap()
}

pub fn names<'a>(found: &'a Found) -> Vec<&'a str> {
    found.modules.iter().map(|module| &*module.name).collect()
}

pub fn contents<'a>(found: &'a Found) -> Vec<&'a [u8]> {
    found.modules.iter().map(|module| &*module.bytes).collect()
}

pub fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// A top-level block with one word in it.
pub fn block(id: u32, content: u32) -> Vec<u8> {
    words(&[1 | id << 2 | 3 << 10, 1, content])
}

pub fn bitcode(blocks: &[(u32, u32)]) -> Vec<u8> {
    b"BC\xC0\xDE".iter().copied().chain(blocks.iter().flat_map(|&(id, content)| block(id, content))).collect()
}

pub fn member_header(name: &str, size: usize) -> Vec<u8> {
    format!("{name:<16}{:<12}{:<6}{:<6}{:<8}{size:<10}`\n", 1234, 5, 6, 640).into_bytes()
}

/// Names are written as given, so GNU's need their slash.
pub fn archive(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut out = b"!<arch>\n".to_vec();
    for (name, bytes) in members {
        out.extend(member_header(name, bytes.len()));
        out.extend(*bytes);
        out.resize(out.len().next_multiple_of(2), b'\n');
    }
    out
}

pub fn thin_archive(path: &str) -> Vec<u8> {
    let table = archive(&[("//", format!("{path}/\n").as_bytes())]);
    [b"!<thin>\n", &table[8..], &member_header("/0", 100)].concat()
}

pub fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

pub fn fat(slices: &[(u32, &[u8])]) -> Vec<u8> {
    let mut header = vec![0xCAFE_BABE, slices.len() as u32];
    let mut body = Vec::new();
    for &(cpu_type, bytes) in slices {
        header.extend([cpu_type, 0, (8 + 20 * slices.len() + body.len()) as u32, bytes.len() as u32, 0]);
        body.extend(bytes);
    }
    header.into_iter().flat_map(u32::to_be_bytes).chain(body).collect()
}

pub fn offload_binary(arch: &str, image: &[u8]) -> Vec<u8> {
    let strings = format!("arch\0{arch:\0<19}");
    let size = 112 + image.len().next_multiple_of(8) as u64;
    let numbers = [size, 32, 40, 2, 72, 1, 112, image.len() as u64, 88, 93].map(u64::to_le_bytes).concat();
    let mut binary = [b"\x10\xFF\x10\xAD\x01\0\0\0", &numbers[..], strings.as_bytes(), image].concat();
    binary.resize(size as usize, 0);
    binary
}

pub fn offload_bundle(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut header = [&b"__CLANG_OFFLOAD_BUNDLE__"[..], &(entries.len() as u64).to_le_bytes()].concat();
    let mut offset = header.len() + entries.iter().map(|entry| 24 + entry.0.len()).sum::<usize>();
    for (target, bytes) in entries {
        header.extend([offset, bytes.len(), target.len()].map(|number| (number as u64).to_le_bytes()).concat());
        header.extend(target.as_bytes());
        offset += bytes.len();
    }
    entries.iter().fold(header, |bundle, entry| [&bundle, entry.1].concat())
}

pub fn wasm(section: &[u8]) -> Vec<u8> {
    let size = section.len() + 8;
    assert!(size < 1 << 14);
    [b"\0asm\x01\0\0\0\0".as_slice(), &[size as u8 | 0x80, (size >> 7) as u8], b"\x07.llvmbc", section].concat()
}

pub fn dxil_program(bitcode: &[u8]) -> Vec<u8> {
    [&words(&[0x60, 0])[..], b"DXIL", &words(&[0x100, 16, bitcode.len() as u32]), bitcode].concat()
}

pub fn dxbc(parts: &[(&str, &[u8])]) -> Vec<u8> {
    let mut header = [&b"DXBC"[..], &[0; 24], &words(&[parts.len() as u32])].concat();
    let mut body = Vec::new();
    for (name, bytes) in parts {
        header.extend(words(&[(32 + 4 * parts.len() + body.len()) as u32]));
        body.extend([name.as_bytes(), &words(&[bytes.len() as u32]), bytes].concat());
    }
    [header, body].concat()
}

pub fn metallib(functions: &[(&str, &[u8])]) -> Vec<u8> {
    let tag = |tag: &str, value: &[u8]| [tag.as_bytes(), &(value.len() as u16).to_le_bytes(), value].concat();
    let mut list = words(&[functions.len() as u32]);
    let mut section = Vec::new();
    for (name, bytes) in functions {
        let offsets = words(&[0, 0, 0, 0, section.len() as u32, 0]);
        let tags = [tag("NAME", format!("{name}\0").as_bytes()), tag("OFFT", &offsets), b"ENDT".to_vec()].concat();
        list.extend([words(&[tags.len() as u32 + 4]), tags].concat());
        section.extend(*bytes);
    }
    let (list_size, section_size) = (list.len() as u32, section.len() as u32);
    let (list_range, section_range) = (words(&[0x58, 0, list_size, 0]), words(&[0x58 + list_size, 0, section_size, 0]));
    [&b"MTLB"[..], &[0; 20], &list_range, &[0; 32], &section_range, &list, &section].concat()
}
