//! Apple's universal files, which hold a slice for each architecture.

use object::read::macho::{FatArch, MachOFatFile};
use object::{FileKind, bytes_of, macho};

use crate::patch::{Field, Patch, range_in};
use crate::{Error, Kind};

/// As Apple's tools allow.
const MAX_ALIGNMENT_LOG2: u32 = 15;

pub(crate) struct Slice<'a> {
    pub(crate) architecture: &'static str,
    pub(crate) bytes: &'a [u8],
    alignment: usize,
    /// Its entry in the header, and there its offset and size.
    entry: [Field<'a>; 3],
}

pub(crate) fn slices(bytes: &[u8]) -> Result<Vec<Slice<'_>>, Error> {
    fn read<'a, Arch: FatArch>(bytes: &'a [u8], place: fn(&Arch) -> [Field<'_>; 2]) -> object::Result<Vec<Slice<'a>>> {
        let slice = |arch: &'a Arch| {
            let ([offset, size], alignment) = (place(arch), 1 << arch.align().min(MAX_ALIGNMENT_LOG2));
            let entry = [bytes_of(arch), offset, size];
            Ok(Slice { architecture: architecture_name(arch), bytes: arch.data(bytes)?, alignment, entry })
        };
        MachOFatFile::<Arch>::parse(bytes)?.arches().iter().map(slice).collect()
    }
    match FileKind::parse(bytes) {
        Ok(FileKind::MachOFat64) => read(bytes, |arch: &macho::FatArch64| [&arch.offset, &arch.size].map(bytes_of)),
        _ => read(bytes, |arch: &macho::FatArch32| [&arch.offset, &arch.size].map(bytes_of)),
    }
    .map_err(|error| Error::damaged(Kind::FatMachO, error))
}

pub(crate) fn replace(bytes: &[u8], contents: &[&[u8]]) -> Result<Vec<u8>, Error> {
    let slices = slices(bytes)?;
    let header = &bytes[..slices.last().map_or(bytes.len(), |last| range_in(bytes, last.entry[0]).end)];
    let (mut patch, mut body) = (Patch::new(header, true), Vec::new());
    for (slice, contents) in slices.iter().zip(contents) {
        let offset = (header.len() + body.len()).next_multiple_of(slice.alignment);
        patch.set(slice.entry[1], offset as u64);
        patch.set(slice.entry[2], contents.len() as u64);
        body.resize(offset - header.len(), 0);
        body.extend_from_slice(contents);
    }
    Ok([patch.finish()?, body].concat())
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
