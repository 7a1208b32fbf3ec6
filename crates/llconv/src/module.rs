//! A whole module in memory: read, translated and written.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, Write};
use std::ops::RangeInclusive;

use llconv_container::AndroidHeader;
use llconv_ir::limits::NESTING;
use llconv_ir::{Fault, repair, threads};
use llconv_text::{ParseError, Parsed};
use llconv_translate::Profile;

use crate::error::Code;
use crate::stack::ample;
use crate::{Contents, Error, Format, Options, Release, Report, Wrapper};

/// What the input said of a module, beside its IR, and what the view has worked out of it.
#[derive(Clone, Default)]
pub(crate) struct Origin {
    pub(crate) producer: Option<Vec<u8>>,
    pub(crate) wrapper: Option<Wrapper>,
    release_is_guessed: bool,
    fits: Option<llconv_ir::Releases>,
    pub(crate) view: crate::view::Cache,
}

impl Origin {
    pub(crate) fn of_bitcode(producer: Option<&[u8]>, wrapper: Option<Wrapper>) -> Origin {
        Origin { producer: producer.map(<[u8]>::to_vec), wrapper, ..Origin::default() }
    }

    pub(crate) fn unreadable(&self, error: llconv_bitcode::Error) -> Error {
        Error::bitcode(error.made_by(self.producer.as_deref()))
    }

    fn invalid(&self, fault: Fault) -> Error {
        match self.producer.as_deref().filter(|producer| llconv_bitcode::is_newer(producer)) {
            Some(name) => Error::new(
                Code::Module,
                format_args!("{fault}; the file is newer than llconv: `{}` made it", name.escape_ascii()),
            ),
            None => Error::new(Code::Module, fault),
        }
    }
}

/// A module of any release.
#[derive(Clone)]
pub struct Module {
    pub(crate) ir: llconv_ir::Module,
    pub(crate) origin: Origin,
    pub(crate) is_verified: bool,
}

impl Module {
    /// Reads bitcode, wrapped or not, or text, and tells the release from it.
    ///
    /// For a [`Container`](crate::Container), or bitcode that holds several modules, read one of its members.
    pub fn read(bytes: &[u8]) -> Result<Module, Error> {
        Module::read_as(bytes, None)
    }

    /// As [`Module::read`], but with a release takes the input to be of that one.
    pub fn read_as(bytes: &[u8], release: Option<Release>) -> Result<Module, Error> {
        match Format::of(bytes) {
            Format::Text => ample(|| Module::parse(bytes, release)),
            _ => crate::lazy::read_whole(bytes, release),
        }
    }

    /// Text is verified at once, while a fault can still be found in it.
    fn parse(text: &[u8], release: Option<Release>) -> Result<Module, Error> {
        Error::check_size(text)?;
        Error::check_format(text)?;
        let mut parsed = llconv_text::parse(text, release.map(|release| release.0))
            .map_err(|error| Error::in_text(Code::Syntax, error))?;
        let parsed = match verify_text(&mut parsed.module) {
            Ok(()) => parsed,
            Err(fault) => valid_in_another_release(text, &parsed).ok_or_else(|| {
                match fault.site.and_then(|site| parsed.locator.offset(text, site)) {
                    Some(offset) => Error::in_text(Code::Module, ParseError::new(text, offset, fault.message)),
                    None => Error::new(Code::Module, fault),
                }
            })?,
        };
        let origin = Origin { release_is_guessed: parsed.guessed, fits: parsed.fits, ..Origin::default() };
        Ok(Module { ir: parsed.module, origin, is_verified: true })
    }

    /// The release that the module was read as or translated for.
    pub fn release(&self) -> Release {
        Release(self.ir.release)
    }

    /// Whether the module is text that named no release, so that its release is the oldest that fits.
    pub fn release_is_guessed(&self) -> bool {
        self.origin.release_is_guessed
    }

    /// For text, the releases that have all of its syntax. None for bitcode, and for text that mixes dialects.
    pub fn releases_that_fit(&self) -> Option<RangeInclusive<Release>> {
        self.origin.fits.map(|releases| Release(releases.first)..=Release(releases.last))
    }

    /// What the module holds.
    pub fn contents(&self) -> Contents<'_> {
        Contents { ir: &self.ir, origin: &self.origin }
    }

    /// Checks the module as LLVM's verifier would. Translating it and writing it as bitcode do this too.
    pub fn verify(&self) -> Result<(), Error> {
        ample(|| self.valid().map(drop))
    }

    /// The module, or a copy without what LLVM's bitcode reader drops before it verifies.
    fn valid(&self) -> Result<Cow<'_, llconv_ir::Module>, Error> {
        if self.is_verified || llconv_ir::verify(&self.ir).is_ok() {
            return Ok(Cow::Borrowed(&self.ir));
        }
        let mut ir = self.ir.clone();
        repair::drop_invalid_debug_info(&mut ir);
        repair::drop_unsuitable_attributes(&mut ir);
        llconv_ir::verify(&ir).map_err(|fault| self.origin.invalid(fault))?;
        Ok(Cow::Owned(ir))
    }

    /// Translates the module, and says what that lost.
    ///
    /// Text may hold forms that its release's assembler would upgrade, so translate it for its own release
    /// before writing it as bitcode.
    pub fn translate(mut self, options: &Options) -> Result<(Module, Report), Error> {
        let offloaded = self.translate_offloaded(options)?;
        self.translate_alone(options).map(|(module, report)| (module, report.with(offloaded)))
    }

    /// Leaves the modules that it carries for devices as they are.
    pub(crate) fn translate_alone(self, options: &Options) -> Result<(Module, Report), Error> {
        options.check()?;
        ample(|| threads::limit(options.threads, || self.translate_with(&options.to_internal())))
    }

    /// For the command: changes only what its release's `llvm-as` would. This is no stable API.
    #[doc(hidden)]
    pub fn assemble(self) -> Result<(Module, Report), Error> {
        let options = llconv_translate::Options { assemble: true, ..llconv_translate::Options::new(self.ir.release) };
        ample(|| self.translate_with(&options))
    }

    /// Neither it nor a copy of it is verified again.
    pub(crate) fn verified(mut self) -> Result<Module, Error> {
        if let Cow::Owned(repaired) = self.valid()? {
            self.ir = repaired;
        }
        Ok(Module { is_verified: true, ..self })
    }

    fn translate_with(mut self, options: &llconv_translate::Options) -> Result<(Module, Report), Error> {
        self = self.verified()?;
        // Within a release, little changes unless pointers do or instructions are made, which spends allowance.
        let state = |ir: &llconv_ir::Module| (ir.release, ir.typed_pointers, ir.allowance);
        let before = state(&self.ir);
        let report = llconv_translate::translate(&mut self.ir, options).map_err(Error::refusal)?;
        if state(&self.ir) != before {
            self.check_translation()?;
        }
        let wrapper = match options.profile {
            Some(Profile::Android(target_api)) => {
                let header =
                    self.origin.wrapper.and_then(Wrapper::into_android).unwrap_or(AndroidHeader::new(target_api));
                Some(Wrapper(llconv_container::Wrapper::Android(AndroidHeader { target_api, ..header })))
            }
            _ => None,
        };
        Ok((
            Module { ir: self.ir, origin: Origin { wrapper, ..Origin::default() }, is_verified: true },
            Report::new(report),
        ))
    }

    /// A fault in a pass must end in a refusal, never in output that crashes the next tool.
    fn check_translation(&self) -> Result<(), Error> {
        let (types, constants) = (&self.ir.types, &self.ir.constants);
        if !types.within_nesting_limit() || constants.ids().any(|id| constants.depth(id.into()) > NESTING) {
            return Err(Error::new(Code::Translation, "translated, a type or constant nests deeper than the limit"));
        }
        llconv_ir::verify(&self.ir).map_err(|fault| {
            Error::new(
                Code::Translation,
                format_args!("llconv found no valid translation for LLVM {}: {fault}", self.release()),
            )
        })
    }

    /// The module as bitcode of its release.
    ///
    /// It has Android's wrapper if it was read with one or translated for an Android profile,
    /// and Apple's if its triple is Apple's, as LLVM's own output does.
    pub fn to_bitcode(&self) -> Result<Vec<u8>, Error> {
        self.to_bitcode_pieces().map(|pieces| pieces.concat())
    }

    /// For the command, which writes one after another and so saves a copy.
    pub(crate) fn to_bitcode_pieces(&self) -> Result<Vec<Vec<u8>>, Error> {
        let wrapper = self.origin.wrapper.as_ref().filter(|wrapper| wrapper.target_api().is_some());
        let by_triple = || llconv_container::Wrapper::for_triple(&self.contents().triple()).map(Wrapper);
        let raw = self.to_raw_bitcode(wrapper.is_some())?;
        match wrapper.cloned().or_else(by_triple) {
            Some(wrapper) => wrapper.wrap(&raw.concat()).map(|wrapped| vec![wrapped]),
            None => Ok(raw),
        }
    }

    pub(crate) fn to_raw_bitcode(&self, for_android: bool) -> Result<Vec<Vec<u8>>, Error> {
        let write = if for_android { llconv_bitcode::write_for_android } else { llconv_bitcode::write };
        ample(|| self.valid().map(|ir| write(&ir)))?.map_err(|error| {
            Error::new(Code::Unwritable, format_args!("bitcode of LLVM {} cannot hold {error}", self.release()))
        })
    }

    /// Prints the module as its release's `llvm-dis` would, with `name` as its `ModuleID`.
    ///
    /// A module whose text would be beyond a limit, or whose debug info is too damaged to print, ends the text with
    /// an error of the kind [`io::ErrorKind::InvalidData`].
    pub fn write_text(&self, name: &str, out: &mut dyn Write) -> io::Result<()> {
        ample(|| llconv_text::print(&self.ir, name.as_bytes(), out))
    }
}

/// LLVM's parser only warns of invalid debug info.
fn verify_text(ir: &mut llconv_ir::Module) -> Result<(), Fault> {
    llconv_ir::verify(ir).or_else(|fault| {
        repair::drop_invalid_debug_info(ir);
        if ir.skipped.invalid_debug_info { llconv_ir::verify(ir) } else { Err(fault) }
    })
}

/// A guess must not be why text is rejected. The verifier's rules only come or go, so the ends of the range will do.
fn valid_in_another_release(text: &[u8], guess: &Parsed) -> Option<Parsed> {
    let fits = guess.fits.filter(|_| guess.guessed)?;
    let others = [fits.first, fits.last].into_iter().filter(|&release| release != guess.module.release);
    let mut readings = others.filter_map(|release| llconv_text::parse(text, Some(release)).ok());
    readings.find(|parsed| llconv_ir::verify(&parsed.module).is_ok()).map(|parsed| Parsed { guessed: true, ..parsed })
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Module").field("release", &self.release()).finish_non_exhaustive()
    }
}
