//! One view of the containers, other than archives, that can be written back with new parts.

use crate::{Budget, Error, Kind, native, offload, sections, universal};

/// What a part is to its container.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The bitcode that an object's machine code was made from: `.llvmbc`, or `__LLVM,__bitcode`.
    Embedded,
    /// The bitcode that a linker may take in place of the machine code: `.llvm.lto`.
    FatLto,
    /// A section with code for devices.
    Offloading,
    /// Apple's `__LLVM,__bundle`, a xar archive.
    XarBundle,
    /// A slice of a universal file, or an image of an offload binary or bundle.
    File,
}

pub struct Piece<'a> {
    /// Empty for a section that has no name of its own.
    pub name: String,
    pub role: Role,
    pub bytes: &'a [u8],
}

/// An object, universal file, offload binary or offload bundle.
pub struct Holder<'a> {
    pub pieces: Vec<Piece<'a>>,
    bytes: &'a [u8],
    kind: Kind,
    sections: Vec<usize>,
    packs: Vec<offload::Pack<'a>>,
}

impl<'a> Holder<'a> {
    pub fn open(bytes: &'a [u8], kind: Kind, budget: &mut Budget) -> Result<Holder<'a>, Error> {
        let (mut sections, mut packs, mut pieces) = (Vec::new(), Vec::new(), Vec::new());
        let mut count = |size: u64| Ok(budget.count_member().and_then(|()| budget.spend(size))?);
        match kind {
            Kind::FatMachO => {
                for slice in universal::slices(bytes)? {
                    count(slice.bytes.len() as u64)?;
                    pieces.push((slice.architecture.as_bytes(), Role::File, slice.bytes));
                }
            }
            Kind::OffloadBinary | Kind::OffloadBundle => {
                packs = offload::packs(bytes, kind, &mut count)?;
                pieces.extend(
                    packs.iter().flat_map(|pack| &pack.images).map(|image| (image.name, Role::File, image.bytes)),
                );
            }
            _ => {
                for section in native::sections(bytes, kind)? {
                    budget.spend(section.bytes.len() as u64)?;
                    sections.push(section.position);
                    pieces.push((section.name, section.role, section.bytes));
                }
            }
        }
        let piece = |(name, role, bytes): (&[u8], _, _)| {
            budget.make(name.len() as u64)?;
            Ok(Piece { name: budget.name(name)?, role, bytes })
        };
        Ok(Holder {
            pieces: pieces.into_iter().map(piece).collect::<Result<_, Error>>()?,
            bytes,
            kind,
            sections,
            packs,
        })
    }

    /// The file with new contents for some of its pieces, and all else as it was.
    pub fn write(&self, replacements: &[Option<Vec<u8>>], budget: &mut Budget) -> Result<Vec<u8>, Error> {
        let pairs = self.pieces.iter().zip(replacements);
        let contents: Vec<&[u8]> = pairs.map(|(piece, new)| new.as_deref().unwrap_or(piece.bytes)).collect();
        match self.kind {
            Kind::FatMachO => universal::replace(self.bytes, &contents),
            Kind::OffloadBinary | Kind::OffloadBundle => {
                offload::replace(&self.packs, &contents, &mut |bytes| Ok(budget.make(bytes)?))
            }
            _ => {
                let mut file: Option<Vec<u8>> = None;
                for (&position, contents) in self.sections.iter().zip(replacements) {
                    let Some(contents) = contents else { continue };
                    budget.repeat(file.as_ref().map_or(0, Vec::len))?;
                    file =
                        Some(sections::replace(file.as_deref().unwrap_or(self.bytes), self.kind, position, contents)?);
                }
                Ok(file.unwrap_or_else(|| self.bytes.to_vec()))
            }
        }
    }
}
