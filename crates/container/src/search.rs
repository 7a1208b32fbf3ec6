//! Walks containers, and containers inside them, to the modules.

use crate::budget::Budget;
use crate::names::Numbering;
use crate::shader::{self, Part};
use crate::{Archive, Error, Holder, Kind, Limit, Limits, Role, ThinLoader, stream};
use std::borrow::Cow;
use std::io::{self, Cursor, Read};
use zip::ZipArchive;

/// Enough of a file to tell its kind, so that a zip file's other members stay packed.
const SNIFF_SIZE: u64 = 1024;

#[derive(Debug)]
pub struct Module<'a> {
    /// Unique within the input: the names of the enclosing members joined by `/`, and `#2`, `#3` after repeats.
    /// It comes from the input, so it may hold any character.
    pub name: String,
    /// A whole `.bc` file, with its wrapper if it has one.
    pub bytes: Cow<'a, [u8]>,
    /// A debug or reflection copy that accompanies a DXIL shader, or device code beside an object's own module.
    pub is_companion: bool,
}

#[derive(Debug)]
pub struct Found<'a> {
    pub modules: Vec<Module<'a>>,
    /// Members that may hold more modules but could not be read, each as an [`Error::Member`].
    pub unreadable: Vec<Error>,
}

/// Every module in `bytes`, in file order. Bare bitcode holds at least one, and bytes of no known [`Kind`] none.
///
/// A module that no member names, such as that of a bare object, is called `input_name`. `load` is called only
/// if `bytes` itself is a thin archive.
pub fn find_modules<'a>(
    bytes: &'a [u8],
    input_name: &str,
    limits: Limits,
    load: ThinLoader<'_>,
) -> Result<Found<'a>, Error> {
    let mut search = Search { budget: Budget::new(limits, bytes), depth: 0, load, unreadable: Vec::new() };
    let mut modules = search.file(bytes, "")?;
    let mut numbering = Numbering::default();
    for module in &mut modules {
        module.name = numbering.unique(if module.name.is_empty() { input_name } else { &module.name }, '#');
    }
    Ok(Found { modules, unreadable: search.unreadable })
}

struct Search<'l> {
    budget: Budget,
    depth: usize,
    load: ThinLoader<'l>,
    unreadable: Vec<Error>,
}

type Modules<'a> = Result<Vec<Module<'a>>, Error>;

impl Search<'_> {
    fn file<'a>(&mut self, bytes: &'a [u8], path: &str) -> Modules<'a> {
        let Some(kind) = Kind::of(bytes) else { return Ok(Vec::new()) };
        if !kind.is_bitcode() {
            self.budget.check_depth(self.depth)?;
        }
        self.depth += 1;
        let modules = self.contents(bytes, kind, path);
        self.depth -= 1;
        modules
    }

    fn contents<'a>(&mut self, bytes: &'a [u8], kind: Kind, path: &str) -> Modules<'a> {
        match kind {
            Kind::Bitcode | Kind::WrappedBitcode => {
                let files = stream::split(bytes, &mut self.budget)?;
                self.budget.make((files.len() as u64).saturating_sub(1) * path.len() as u64)?;
                Ok(files.into_iter().map(|bytes| Module { name: path.into(), bytes, is_companion: false }).collect())
            }
            Kind::ThinArchive if self.depth > 1 => Err(Error::NESTED_THIN_ARCHIVE),
            Kind::Archive | Kind::ThinArchive => self.archive(bytes, path),
            Kind::Elf | Kind::MachO | Kind::Coff | Kind::Wasm => self.holder(bytes, kind, path),
            Kind::FatMachO | Kind::OffloadBinary | Kind::OffloadBundle => self.holder(bytes, kind, path),
            Kind::Zip => self.zip(bytes, path),
            Kind::Dxbc => {
                let mut modules = self.parts(shader::dxbc_parts(bytes)?, path)?;
                let is_shader = |module: &Module<'_>| module.name.ends_with(shader::SHADER_PART);
                if modules.iter().any(is_shader) {
                    modules.iter_mut().for_each(|module| module.is_companion = !is_shader(module));
                }
                Ok(modules)
            }
            Kind::Metallib => self.parts(shader::metallib_parts(bytes)?, path),
        }
    }

    fn holder<'a>(&mut self, bytes: &'a [u8], kind: Kind, path: &str) -> Modules<'a> {
        let (pieces, mut modules) = (Holder::open(bytes, kind, &mut self.budget)?.pieces, Vec::new());
        let has_own = pieces.iter().any(|piece| matches!(piece.role, Role::Embedded | Role::FatLto));
        for piece in pieces {
            match piece.role {
                Role::Embedded | Role::FatLto if !Kind::of(piece.bytes).is_some_and(Kind::is_bitcode) => {
                    return Err(Error::no_bitcode_in_section(kind));
                }
                Role::Embedded | Role::FatLto => modules.extend(self.file(piece.bytes, path)?),
                Role::XarBundle if has_own => {}
                Role::XarBundle => return Err(Error::XAR_BUNDLE),
                Role::Offloading | Role::File => {
                    let found = self.member(Ok(Cow::Borrowed(piece.bytes)), path, &piece.name)?;
                    modules.extend(
                        found.into_iter().map(|one| Module { is_companion: one.is_companion || has_own, ..one }),
                    );
                }
            }
        }
        Ok(modules)
    }

    fn parts<'a>(&mut self, parts: Vec<Part<'a>>, path: &str) -> Modules<'a> {
        let mut modules = Vec::new();
        for (name, bytes) in parts {
            self.budget.count_member()?;
            self.budget.spend(bytes.len() as u64)?;
            let name = self.budget.name(name)?;
            modules.extend(self.member(Ok(Cow::Borrowed(bytes)), path, &name)?);
        }
        Ok(modules)
    }

    fn archive<'a>(&mut self, bytes: &'a [u8], path: &str) -> Modules<'a> {
        let mut modules = Vec::new();
        for member in Archive::parse_within(bytes, &mut self.budget, self.load)?.members {
            modules.extend(self.member(Ok(member.bytes), path, &member.name)?);
        }
        Ok(modules)
    }

    fn zip(&mut self, bytes: &[u8], path: &str) -> Modules<'static> {
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(|error| Error::damaged(Kind::Zip, error))?;
        let mut modules = Vec::new();
        for index in 0..zip.len() {
            self.budget.count_member()?;
            let name = self.budget.name(zip.name_for_index(index).unwrap_or_default().as_bytes())?;
            let unpacked = self.unpack(&mut zip, index);
            modules.extend(self.member(unpacked.map(Cow::Owned), path, &name)?);
        }
        Ok(modules)
    }

    /// A member of no known kind comes out empty.
    fn unpack(&mut self, zip: &mut ZipArchive<Cursor<&[u8]>>, index: usize) -> Result<Vec<u8>, Error> {
        let damaged = |error: io::Error| Error::damaged(Kind::Zip, error);
        let mut member = zip.by_index(index).map_err(io::Error::from)?;
        let size = member.size();
        let mut bytes = Vec::new();
        member.by_ref().take(SNIFF_SIZE).read_to_end(&mut bytes).map_err(damaged)?;
        if Kind::of(&bytes).is_none() {
            return Ok(Vec::new());
        }
        if size > self.budget.limits.member_size {
            return Err(Limit::MemberSize(self.budget.limits.member_size).into());
        }
        self.budget.make(size)?;
        // Asking for a byte more than is left reaches the checksum, or shows that the stated size is false.
        member.take(size.saturating_sub(bytes.len() as u64) + 1).read_to_end(&mut bytes).map_err(damaged)?;
        if bytes.len() as u64 != size {
            return Err(Error::damaged(Kind::Zip, "the member does not have its stated size"));
        }
        Ok(bytes)
    }

    /// One bad member does not hide the others, so only a limit ends the search.
    fn member<'a>(&mut self, bytes: Result<Cow<'a, [u8]>, Error>, parent: &str, name: &str) -> Modules<'a> {
        let path =
            if parent.is_empty() || name.is_empty() { [parent, name].concat() } else { [parent, name].join("/") };
        self.budget.make(parent.len() as u64)?;
        let modules = bytes.and_then(|bytes| match bytes {
            Cow::Borrowed(bytes) => self.file(bytes, &path),
            Cow::Owned(bytes) => Ok(self.file(&bytes, &path)?.into_iter().map(Module::into_owned).collect()),
        });
        match modules {
            Err(error) if !matches!(error, Error::Limit(_)) => {
                self.unreadable.push(error.in_member(&path));
                Ok(Vec::new())
            }
            other => other,
        }
    }
}

impl Module<'_> {
    pub fn into_owned(self) -> Module<'static> {
        Module { name: self.name, bytes: Cow::Owned(self.bytes.into_owned()), is_companion: self.is_companion }
    }
}
