//! A whole module in memory: read, translated and written.

use std::fmt;
use std::io::{self, Write};

use llconv_bitcode::Reader;
use llconv_container::{Kind, Wrapper};
use llconv_text::ParseError;

use crate::{Error, ErrorKind, Options, Release, Report};

/// A module of any release.
#[derive(Clone)]
pub struct Module {
    pub(crate) ir: llconv_ir::Module,
    release_is_guessed: bool,
    is_verified: bool,
}

impl Module {
    /// Reads bitcode, wrapped or not, or text, and tells the release from it.
    pub fn read(bytes: &[u8]) -> Result<Module, Error> {
        Module::read_as(bytes, None)
    }

    /// As [`Module::read`], but with a release takes the input to be of that one.
    pub fn read_as(bytes: &[u8], release: Option<Release>) -> Result<Module, Error> {
        let release = release.map(|release| release.0);
        match Kind::of(bytes) {
            None => Module::parse(bytes, release),
            Some(kind) if kind.is_bitcode() => {
                let (_, raw) = llconv_container::unwrap(bytes).map_err(Error::input)?;
                let [raw] = &llconv_bitcode::split(raw).map_err(Error::bitcode)?[..] else {
                    return Err(Error::input("the bitcode holds several modules"));
                };
                let mut ir = Reader::new(raw, release).and_then(Reader::finish).map_err(Error::bitcode)?;
                llconv_translate::finish_loading(&mut ir);
                Ok(Module { ir, release_is_guessed: false, is_verified: false })
            }
            Some(kind) => Err(Error::input(format_args!("the input is a container ({kind}), not a module"))),
        }
    }

    /// Text is verified at once, while a fault can still be found in it.
    fn parse(text: &[u8], release: Option<llconv_ir::Release>) -> Result<Module, Error> {
        let parsed = llconv_text::parse(text, release).map_err(Error::syntax)?;
        llconv_ir::verify(&parsed.module).map_err(|fault| {
            match fault.site.and_then(|site| parsed.locator.offset(text, site)) {
                Some(offset) => Error::syntax(ParseError::new(text, offset, fault.message)),
                None => Error::input(fault),
            }
        })?;
        Ok(Module { ir: parsed.module, release_is_guessed: parsed.guessed, is_verified: true })
    }

    /// Checks the module as LLVM's verifier would. Translating it and writing it as bitcode do this too.
    pub fn verify(&self) -> Result<(), Error> {
        if self.is_verified { Ok(()) } else { llconv_ir::verify(&self.ir).map_err(Error::input) }
    }

    /// The release that the module was read as or translated for.
    pub fn release(&self) -> Release {
        Release(self.ir.release)
    }

    /// Whether the module is text that named no release, so that its release is the oldest that fits.
    pub fn release_is_guessed(&self) -> bool {
        self.release_is_guessed
    }

    /// Translates the module, and says what that lost.
    pub fn translate(mut self, options: &Options) -> Result<(Module, Report), Error> {
        self.verify()?;
        self.is_verified = true;
        let report = llconv_translate::translate(&mut self.ir, &options.to_internal()).map_err(Error::refusal)?;
        debug_assert_eq!(llconv_ir::verify(&self.ir), Ok(()), "translation broke the module");
        Ok((self, Report::new(report)))
    }

    /// The module as bitcode of its release, in the wrapper that its target calls for.
    pub fn to_bitcode(&self) -> Result<Vec<u8>, Error> {
        self.verify()?;
        let refused = |error: llconv_bitcode::Error| {
            Error::new(ErrorKind::Refused, format_args!("bitcode of LLVM {} cannot hold {error}", self.release()))
        };
        let raw = llconv_bitcode::write(&self.ir).map_err(refused)?;
        match Wrapper::for_triple(&String::from_utf8_lossy(&self.ir.triple)) {
            Some(wrapper) => wrapper.wrap(&raw).map_err(Error::input),
            None => Ok(raw),
        }
    }

    /// Prints the module as its release's `llvm-dis` would, with `name` as its `ModuleID`.
    pub fn write_text(&self, name: &str, out: &mut dyn Write) -> io::Result<()> {
        llconv_text::print(&self.ir, name.as_bytes(), out)
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Module").field("release", &self.release()).finish_non_exhaustive()
    }
}
