//! Tells files apart by their first bytes.

use object::FileKind;
use std::fmt;

pub(crate) const BITCODE_MAGIC: &[u8] = b"BC\xC0\xDE";
pub(crate) const WRAPPER_MAGIC: &[u8] = b"\xDE\xC0\x17\x0B";

/// Java's class files share the magic of universal files, and have their version, from 45 up, in place of the count.
const FIRST_CLASS_FILE_VERSION: u8 = 45;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Bitcode,
    WrappedBitcode,
    /// An `ar` archive of any flavour, or an rlib.
    Archive,
    ThinArchive,
    Elf,
    MachO,
    FatMachO,
    /// A COFF object or a PE image.
    Coff,
    Wasm,
    /// A zip, APK, AAR or JAR file.
    Zip,
    Dxbc,
    Metallib,
    OffloadBinary,
    OffloadBundle,
}

impl Kind {
    /// `None` means neither bitcode nor a container, so the bytes may be text.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        const MAGICS: [(&[u8], Kind); 11] = [
            (BITCODE_MAGIC, Kind::Bitcode),
            (WRAPPER_MAGIC, Kind::WrappedBitcode),
            (b"!<arch>\n", Kind::Archive),
            (b"<bigaf>\n", Kind::Archive),
            (b"!<thin>\n", Kind::ThinArchive),
            (b"PK\x03\x04", Kind::Zip),
            (b"PK\x05\x06", Kind::Zip),
            (b"DXBC", Kind::Dxbc),
            (b"MTLB", Kind::Metallib),
            (crate::offload::BINARY_MAGIC, Kind::OffloadBinary),
            (crate::offload::BUNDLE_MAGIC, Kind::OffloadBundle),
        ];
        if let Some(&(_, kind)) = MAGICS.iter().find(|(magic, _)| bytes.starts_with(magic)) {
            return Some(kind);
        }
        match FileKind::parse(bytes).ok()? {
            FileKind::Elf32 | FileKind::Elf64 => Some(Self::Elf),
            FileKind::MachO32 | FileKind::MachO64 => Some(Self::MachO),
            FileKind::MachOFat32 | FileKind::MachOFat64 => {
                matches!(bytes.get(4..8)?, [0, 0, 0, ..FIRST_CLASS_FILE_VERSION]).then_some(Self::FatMachO)
            }
            FileKind::Coff | FileKind::CoffBig | FileKind::Pe32 | FileKind::Pe64 => Some(Self::Coff),
            FileKind::Wasm => Some(Self::Wasm),
            _ => None,
        }
    }

    /// Raw or wrapped bitcode, as opposed to a container.
    pub fn is_bitcode(self) -> bool {
        matches!(self, Self::Bitcode | Self::WrappedBitcode)
    }

    pub fn is_archive(self) -> bool {
        matches!(self, Self::Archive | Self::ThinArchive)
    }

    /// Whether a [`Holder`](crate::Holder) reads and writes it.
    pub fn is_holder(self) -> bool {
        self.is_object() || matches!(self, Self::FatMachO | Self::OffloadBinary | Self::OffloadBundle)
    }

    pub fn is_object(self) -> bool {
        matches!(self, Self::Elf | Self::MachO | Self::Coff | Self::Wasm)
    }
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Bitcode => "bitcode",
            Self::WrappedBitcode => "wrapped bitcode",
            Self::Archive => "archive",
            Self::ThinArchive => "thin archive",
            Self::Elf => "ELF file",
            Self::MachO => "Mach-O file",
            Self::FatMachO => "universal Mach-O file",
            Self::Coff => "COFF file",
            Self::Wasm => "WebAssembly file",
            Self::Zip => "zip file",
            Self::Dxbc => "DXBC file",
            Self::Metallib => "Metal library",
            Self::OffloadBinary => "offload binary",
            Self::OffloadBundle => "offload bundle",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}
