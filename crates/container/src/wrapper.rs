//! The header that Apple's and Android's compilers put before bitcode.
//!
//! Both start with four little-endian words: magic, version, offset and size of the bitcode.

use crate::bytes::{slice_at, u16_at, u32_at};
use crate::kind::{BITCODE_MAGIC, WRAPPER_MAGIC};

const COMMON_SIZE: usize = 16;
const APPLE_SIZE: usize = 20;
pub(crate) const APPLE_ALIGNMENT: usize = 16;
const COMPILER_VERSION_TAG: u16 = 0x4001;
const OPTIMIZATION_LEVEL_TAG: u16 = 0x4002;
const DEFAULT_COMPILER_VERSION: u32 = 0;
const DEFAULT_OPTIMIZATION_LEVEL: u32 = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Wrapper {
    Apple { cpu_type: u32 },
    Android(AndroidHeader),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AndroidHeader {
    pub header_version: u32,
    pub target_api: u32,
    /// The tagged fields in file order, known or not. `None` is the 24-byte header of early apps.
    pub fields: Option<Vec<TaggedField>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TaggedField {
    pub tag: u16,
    pub data: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WrapperError {
    #[error("not bitcode: it starts with neither the bitcode magic nor the wrapper's")]
    NotBitcode,
    #[error("the wrapper is cut short: the file has {length} bytes and the smallest header has 20")]
    Truncated { length: usize },
    #[error("the wrapper's version is {0}, and only 0 is defined")]
    Version(u32),
    #[error("the wrapper's offset, {0}, does not fall at the end of a header")]
    OffsetInHeader(u32),
    #[error("the wrapper's offset, {offset}, lies past the end of the file, which has {length} bytes")]
    OffsetPastEnd { offset: u32, length: usize },
    #[error("the wrapper's offset, {0}, does not point at bitcode")]
    OffsetNotAtBitcode(u32),
    #[error("the wrapper's size is {size}, but only {available} bytes follow the header")]
    SizePastEnd { size: u32, available: usize },
    #[error("the wrapper's size, {0}, is too small for bitcode")]
    SizeTooSmall(u32),
    #[error("the wrapper's PNaCl version is {0}, and must be 0")]
    PnaclVersion(u32),
    #[error("the wrapper's field {tag:#06x} has length {length}, but only {available} bytes of the header are left")]
    FieldPastHeader { tag: u16, length: u16, available: usize },
    #[error("the wrapper's field {tag:#06x} has length {length}, and must have length 4")]
    FieldNotAWord { tag: u16, length: u16 },
    #[error("{0} bytes are too many for a field of the wrapper to describe")]
    TooLarge(usize),
}

/// Parts raw or wrapped bitcode into its wrapper, if it has one, and the raw bitcode.
pub fn unwrap(bytes: &[u8]) -> Result<(Option<Wrapper>, &[u8]), WrapperError> {
    if bytes.starts_with(BITCODE_MAGIC) {
        return Ok((None, bytes));
    }
    let (wrapper, bitcode, _) = read(bytes)?;
    Ok((Some(wrapper), bitcode))
}

/// The wrapper, the bitcode, and the offset at which the bitcode ends.
pub(crate) fn read(bytes: &[u8]) -> Result<(Wrapper, &[u8], usize), WrapperError> {
    if !bytes.starts_with(WRAPPER_MAGIC) {
        return Err(WrapperError::NotBitcode);
    }
    let length = bytes.len();
    let word = |at| u32_at(bytes, at).ok_or(WrapperError::Truncated { length });
    let (version, offset, size, fifth) = (word(4)?, word(8)?, word(12)?, word(16)?);
    if version != 0 {
        return Err(WrapperError::Version(version));
    }
    let (header, rest) =
        bytes.split_at_checked(offset as usize).ok_or(WrapperError::OffsetPastEnd { offset, length })?;
    if header.len() < APPLE_SIZE || !header.len().is_multiple_of(4) {
        return Err(WrapperError::OffsetInHeader(offset));
    }
    let bitcode = slice_at(rest, 0, size.into()).ok_or(WrapperError::SizePastEnd { size, available: rest.len() });
    if rest.len() >= BITCODE_MAGIC.len() && !rest.starts_with(BITCODE_MAGIC) {
        return Err(WrapperError::OffsetNotAtBitcode(offset));
    }
    let bitcode = bitcode?;
    if bitcode.len() < BITCODE_MAGIC.len() {
        return Err(WrapperError::SizeTooSmall(size));
    }
    let wrapper = match u32_at(header, 20) {
        None => Wrapper::Apple { cpu_type: fifth },
        Some(target_api) => {
            Wrapper::Android(AndroidHeader { header_version: fifth, target_api, fields: read_fields(header)? })
        }
    };
    Ok((wrapper, bitcode, header.len() + bitcode.len()))
}

fn read_fields(header: &[u8]) -> Result<Option<Vec<TaggedField>>, WrapperError> {
    match u32_at(header, 24) {
        None => return Ok(None),
        Some(0) => {}
        Some(version) => return Err(WrapperError::PnaclVersion(version)),
    }
    let mut fields = Vec::new();
    let mut at = 28;
    while let (Some(tag), Some(length), Some(rest)) = (u16_at(header, at), u16_at(header, at + 2), header.get(at + 4..))
    {
        let data =
            rest.get(..length.into()).ok_or(WrapperError::FieldPastHeader { tag, length, available: rest.len() })?;
        if matches!(tag, COMPILER_VERSION_TAG | OPTIMIZATION_LEVEL_TAG) && length != 4 {
            return Err(WrapperError::FieldNotAWord { tag, length });
        }
        fields.push(TaggedField { tag, data: data.to_vec() });
        at += 4 + data.len().next_multiple_of(4);
    }
    Ok(Some(fields))
}

impl Wrapper {
    /// Apple's wrapper, with the CPU type that LLVM gives the triple. LLVM has none for 64-bit Arm.
    pub fn apple(triple: &str) -> Self {
        const ABI_64: u32 = 0x0100_0000;
        let cpu_type = match triple.split('-').next().unwrap_or_default() {
            "i386" | "i486" | "i586" | "i686" | "i786" | "i886" | "i986" => 7,
            "x86_64" | "x86_64h" | "amd64" => 7 | ABI_64,
            "powerpc" | "powerpcspe" | "ppc" | "ppc32" => 18,
            "powerpc64" | "ppc64" | "ppu" => 18 | ABI_64,
            "arm" | "thumb" | "xscale" => 12,
            arch if (arch.starts_with("armv") || arch.starts_with("thumbv")) && !arch.ends_with("eb") => 12,
            _ => u32::MAX,
        };
        Self::Apple { cpu_type }
    }

    /// The wrapper that LLVM's writer adds unasked: Apple's, for Darwin systems and Mach-O output.
    pub fn for_triple(triple: &str) -> Option<Self> {
        const DARWIN: [&str; 9] =
            ["darwin", "macos", "ios", "tvos", "watchos", "bridgeos", "driverkit", "xros", "visionos"];
        let mut parts = triple.splitn(4, '-').skip(2);
        let is_darwin = parts.next().is_some_and(|system| DARWIN.iter().any(|name| system.starts_with(name)));
        let is_macho = parts.next().is_some_and(|environment| environment.ends_with("macho"));
        (is_darwin || is_macho).then(|| Self::apple(triple))
    }

    /// Puts this header before raw bitcode. Apple's wrapper also pads the file to a multiple of 16 bytes.
    pub fn wrap(&self, bitcode: &[u8]) -> Result<Vec<u8>, WrapperError> {
        if !bitcode.starts_with(BITCODE_MAGIC) {
            return Err(WrapperError::NotBitcode);
        }
        let (own_words, alignment) = match self {
            Self::Apple { cpu_type } => (cpu_type.to_le_bytes().to_vec(), APPLE_ALIGNMENT),
            Self::Android(header) => (header.encode()?, 1),
        };
        let word = |size: usize| u32::try_from(size).map(u32::to_le_bytes).map_err(|_| WrapperError::TooLarge(size));
        let offset = COMMON_SIZE + own_words.len();
        let end = offset + bitcode.len();
        let padding = &[0; APPLE_ALIGNMENT][..end.next_multiple_of(alignment) - end];
        Ok([WRAPPER_MAGIC, &[0; 4], &word(offset)?, &word(bitcode.len())?, &own_words, bitcode, padding].concat())
    }
}

impl AndroidHeader {
    /// The 44-byte tagged header, with Android's default compiler version and optimisation level.
    pub fn new(target_api: u32) -> Self {
        Self::tagged(target_api, DEFAULT_COMPILER_VERSION, DEFAULT_OPTIMIZATION_LEVEL)
    }

    /// The 44-byte tagged header.
    pub fn tagged(target_api: u32, compiler_version: u32, optimization_level: u32) -> Self {
        let fields = [(COMPILER_VERSION_TAG, compiler_version), (OPTIMIZATION_LEVEL_TAG, optimization_level)]
            .map(|(tag, value)| TaggedField { tag, data: value.to_le_bytes().to_vec() });
        Self { header_version: 0, target_api, fields: Some(fields.into()) }
    }

    /// 0 where the header does not say.
    pub fn compiler_version(&self) -> u32 {
        self.word(COMPILER_VERSION_TAG).unwrap_or(DEFAULT_COMPILER_VERSION)
    }

    /// 3 where the header does not say.
    pub fn optimization_level(&self) -> u32 {
        self.word(OPTIMIZATION_LEVEL_TAG).unwrap_or(DEFAULT_OPTIMIZATION_LEVEL)
    }

    /// Of two fields with one tag, Android takes the later.
    fn word(&self, tag: u16) -> Option<u32> {
        u32_at(&self.fields.as_ref()?.iter().rfind(|field| field.tag == tag)?.data, 0)
    }

    fn encode(&self) -> Result<Vec<u8>, WrapperError> {
        let mut out = [self.header_version, self.target_api].map(u32::to_le_bytes).concat();
        let Some(fields) = &self.fields else { return Ok(out) };
        let pnacl_version = 0u32;
        out.extend(pnacl_version.to_le_bytes());
        for TaggedField { tag, data } in fields {
            let length = u16::try_from(data.len()).map_err(|_| WrapperError::TooLarge(data.len()))?;
            out.extend(tag.to_le_bytes());
            out.extend(length.to_le_bytes());
            out.extend(data);
            out.resize(out.len().next_multiple_of(4), 0);
        }
        Ok(out)
    }
}
