//! Formats that are mistaken for LLVM IR, or that hide it.

const UNPACK: &str = "unpack it first";

/// The offset and bytes that mark a format, its name, and what to do with it.
const FORMATS: [(usize, &[u8], &str, &str); 13] = [
    (0, b"\x1F\x8B", "compressed with gzip", UNPACK),
    (0, b"\x28\xB5\x2F\xFD", "compressed with zstd", UNPACK),
    (0, b"\xFD7zXZ\0", "compressed with xz", UNPACK),
    (4, b"1AY&SY", "compressed with bzip2", UNPACK),
    (0, b"\x04\x22\x4D\x18", "compressed with LZ4", UNPACK),
    (0, b"7z\xBC\xAF\x27\x1C", "compressed with 7-Zip", UNPACK),
    (0, b"CCOB", "a compressed offload bundle", "unbundle it first, or compile without --offload-compress"),
    (0, b"\x03\x02\x23\x07", "SPIR-V", "`llvm-spirv -r` makes bitcode of it"),
    (0, b"\x07\x23\x02\x03", "SPIR-V", "`llvm-spirv -r` makes bitcode of it"),
    (0, b"ML\xEFR", "MLIR bytecode", "`mlir-translate` makes LLVM IR of it"),
    (0, b"xar!\0", "a xar archive", UNPACK),
    (257, b"ustar\0", "a tar archive", UNPACK),
    (257, b"ustar  \0", "a tar archive", UNPACK),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Foreign {
    /// It completes "the file is".
    pub name: &'static str,
    pub advice: &'static str,
}

impl Foreign {
    pub fn of(bytes: &[u8]) -> Option<Foreign> {
        let matches = |&(offset, mark, ..): &(usize, &[u8], &str, &str)| {
            bytes.get(offset..).is_some_and(|rest| rest.starts_with(mark)) && (offset != 4 || bytes.starts_with(b"BZh"))
        };
        FORMATS.into_iter().find(matches).map(|(_, _, name, advice)| Foreign { name, advice })
    }

    /// Whether modules may be inside.
    pub fn is_packed(self) -> bool {
        self.name.contains("compressed") || self.advice == UNPACK
    }
}
