//! Bitcode that is read only as far as it is asked about.

use std::fmt;

use llconv_bitcode::{RawModule, Reader};
use llconv_ir::GlobalId;

use crate::error::Code;
use crate::module::Origin;
use crate::stack::ample;
use crate::view::Cache;
use crate::{Contents, Error, Format, Module, Release, Wrapper};

/// A bitcode module whose function bodies are decoded one at a time, on request.
///
/// ```
/// # let bitcode = llconv::Module::read(b"define void @f() {\n  ret void\n}")?.to_bitcode()?;
/// let mut module = llconv::LazyModule::open(&bitcode)?;
/// for index in 0..module.contents().counts().functions {
///     let function = module.decode_function(index)?;
///     assert_eq!(function.instructions().count(), 1);
///     module.release_function(index);
/// }
/// # Ok::<(), llconv::Error>(())
/// ```
pub struct LazyModule<'a> {
    reader: Reader<'a>,
    origin: Origin,
    functions: Vec<GlobalId>,
}

/// The wrapper and the only module of bitcode.
fn only_module(bytes: &[u8]) -> Result<(Option<Wrapper>, RawModule<'_>), Error> {
    if let Format::Container(kind) = Format::of(bytes) {
        return Err(Error::new(
            Code::NotOneModule,
            format_args!("the input is no module but a container of them: {kind}"),
        ));
    }
    let (wrapper, raw) = Wrapper::split(bytes)?;
    let mut modules = llconv_bitcode::split(raw).map_err(Error::bitcode)?;
    let several = Error::new(Code::NotOneModule, format_args!("the bitcode holds {} modules, not one", modules.len()));
    Ok((wrapper, modules.pop().filter(|_| modules.is_empty()).ok_or(several)?))
}

/// As [`LazyModule::open_as`] and then [`LazyModule::finish`].
pub(crate) fn read_whole(bytes: &[u8], release: Option<Release>) -> Result<Module, Error> {
    let (wrapper, raw) = only_module(bytes)?;
    let origin = Origin::of_bitcode(raw.producer(), wrapper);
    loaded(ample(|| Reader::read_whole(&raw, release.map(|release| release.0))), origin)
}

fn loaded(read: Result<llconv_ir::Module, llconv_bitcode::Error>, origin: Origin) -> Result<Module, Error> {
    let mut ir = read.map_err(|error| origin.unreadable(error))?;
    ample(|| llconv_translate::finish_loading(&mut ir));
    Ok(Module { ir, origin, is_verified: false })
}

/// The target triple of bitcode, without reading the rest. Empty if the module has none.
pub fn read_triple(bytes: &[u8]) -> Result<String, Error> {
    let triple = only_module(bytes)?.1.triple().map_err(Error::bitcode)?;
    Ok(String::from_utf8_lossy(&triple).into_owned())
}

impl<'a> LazyModule<'a> {
    /// Reads bitcode, wrapped or not, but for its function bodies.
    pub fn open(bytes: &'a [u8]) -> Result<LazyModule<'a>, Error> {
        LazyModule::open_as(bytes, None)
    }

    /// As [`LazyModule::open`], but with a release takes the bitcode to be of that one.
    pub fn open_as(bytes: &'a [u8], release: Option<Release>) -> Result<LazyModule<'a>, Error> {
        let (wrapper, raw) = only_module(bytes)?;
        let reader = ample(|| Reader::new(&raw, release.map(|release| release.0)))
            .map_err(|error| Error::bitcode(error.made_by(raw.producer())))?;
        let functions = reader.module().globals.iter().filter(|(_, global)| global.function().is_some());
        let functions = functions.map(|(id, _)| id).collect();
        Ok(LazyModule { reader, origin: Origin::of_bitcode(raw.producer(), wrapper), functions })
    }

    /// What the module holds. A function that is not decoded shows no instructions.
    pub fn contents(&self) -> Contents<'_> {
        Contents { ir: self.reader.module(), origin: &self.origin }
    }

    /// Decodes the function at this position of [`Contents::functions`].
    pub fn decode_function(&mut self, index: usize) -> Result<crate::Function<'_>, Error> {
        let missing = || Error::new(Code::Usage, format_args!("the module has no function {index}"));
        let &id = self.functions.get(index).ok_or_else(missing)?;
        self.origin.view = Cache::default();
        ample(|| self.reader.decode_function(id)).map_err(|error| self.origin.unreadable(error))?;
        Ok(crate::Function { module: self.contents(), id })
    }

    /// Frees the instructions of the function at this position. It can be decoded again.
    pub fn release_function(&mut self, index: usize) {
        if let Some(&id) = self.functions.get(index) {
            self.origin.view = Cache::default();
            self.reader.release_function(id);
        }
    }

    /// Decodes all that is left.
    pub fn finish(mut self) -> Result<Module, Error> {
        self.origin.view = Cache::default();
        loaded(ample(|| self.reader.finish()), self.origin)
    }
}

impl fmt::Debug for LazyModule<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LazyModule").field("release", &self.contents().release()).finish_non_exhaustive()
    }
}
