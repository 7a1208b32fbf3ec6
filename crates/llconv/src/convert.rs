//! The one function under the command and every binding: bytes and options in, bytes and a report out.

use llconv_container::Kind;

use crate::error::Code;
use crate::guest::supervise;
use crate::input::{Found, Input, Part};
use crate::outcome::Outcome;
use crate::rewrite::rewrite;
use crate::{Error, Format, Loss, LossKind, Module, Options, Output, Report};

/// Does all that `llconv convert` does: finds the modules in bitcode, text or a container, translates them, and
/// writes the result.
///
/// It keeps to the threads, time and growth that the options allow, and does not panic.
///
/// ```
/// let mut options = llconv::Options::new("7".parse()?);
/// options.as_text = true;
/// let converted = llconv::convert(b"declare void @free(ptr)", &options)?;
/// assert!(String::from_utf8_lossy(converted.bytes()).contains("declare void @free(i8*)"));
/// assert!(converted.report().losses().is_empty());
/// # Ok::<(), llconv::Error>(())
/// ```
pub fn convert(bytes: &[u8], options: &Options) -> Result<Converted, Error> {
    Input::new(bytes, options).convert(options)
}

/// What [`convert`] made.
#[derive(Clone, Debug)]
pub struct Converted {
    bytes: Vec<u8>,
    outcome: Outcome,
}

impl Converted {
    /// What the command would write to its output.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// As [`Converted::bytes`], to keep.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// What was lost.
    pub fn report(&self) -> &Report {
        &self.outcome.report
    }

    /// What the command would write for `--report`.
    #[cfg(feature = "bindings")]
    pub fn report_json(&self) -> String {
        crate::json::report(self.outcome.target, [&self.outcome])
    }

    /// What the command would print on standard error, without the last newline. Empty if there is nothing to say.
    pub fn summary(&self) -> String {
        self.outcome.warnings.iter().cloned().chain(self.outcome.summary()).collect::<Vec<_>>().join("\n")
    }
}

/// A translation that is not written yet. The command writes it piece by piece, which takes less memory.
pub enum Translated {
    Module(Box<Module>),
    Container(Vec<u8>),
}

impl Translated {
    /// `name` is the input's label.
    fn into_bytes(self, name: &str, as_text: bool) -> Result<Vec<u8>, Error> {
        match self {
            Translated::Module(module) if as_text => {
                let mut text = Vec::new();
                module.write_text(name, &mut text).map(|()| text).map_err(Error::unprintable)
            }
            Translated::Module(module) => module.to_bitcode(),
            Translated::Container(bytes) => Ok(bytes),
        }
    }
}

impl Input<'_> {
    /// As [`convert`].
    pub fn convert(self, options: &Options) -> Result<Converted, Error> {
        let work = || {
            let (translated, outcome) = self.translate(options)?;
            let bytes = translated.into_bytes(&self.label(), options.as_text).map_err(|error| self.blame(error))?;
            Ok(Converted { bytes, outcome })
        };
        supervise(options, work).map_err(|error| self.blame(error))?
    }

    /// Whether all of its modules are translated, and packed as they were.
    pub fn is_translated_whole(self, options: &Options) -> bool {
        let has_several = || {
            Format::of(self.bytes) == Format::Bitcode && self.parts(options).is_ok_and(|parts| parts.found.len() > 1)
        };
        let is_asked_for = options.output == Output::Container && Kind::of(self.bytes).is_some_and(Kind::is_holder);
        options.member.is_none()
            && !options.as_text
            && (is_asked_for || Format::is_archive(self.bytes) || has_several())
    }

    /// Whether it is a container that llconv can only take modules out of.
    pub fn is_read_only(self) -> bool {
        matches!(Kind::of(self.bytes), Some(Kind::Zip | Kind::Dxbc | Kind::Metallib))
    }

    /// All of [`convert`] but the writing.
    pub(crate) fn translate(self, options: &Options) -> Result<(Translated, Outcome), Error> {
        if self.is_translated_whole(options) {
            let rewritten =
                rewrite(self.bytes, options, None, &mut |path| (self.load)(path)).map_err(|error| self.blame(error))?;
            let bytes = match rewritten.bytes {
                Some(bytes) => bytes,
                // The search says why no module was there to translate.
                None if rewritten.losses.is_empty() => self.members(None).map(|_| self.bytes.to_vec())?,
                None => self.bytes.to_vec(),
            };
            let report = Report::merged(rewritten.losses).asking(rewritten.consumer_options);
            let outcome = Outcome::new(self.label(), options.target, report);
            return Ok((Translated::Container(bytes), outcome));
        }
        let Found { found: part, warnings } = self.part(options)?;
        match part.translate(options) {
            Ok((translated, outcome)) => {
                Ok((translated, Outcome { warnings, report: outcome.report.with(self.left_behind()), ..outcome }))
            }
            Err(error) => Err(error.noting(warnings)),
        }
    }

    /// What a bare module lacks of the container that it was in.
    fn left_behind(self) -> Vec<Loss> {
        let container = Kind::of(self.bytes).filter(|kind| !kind.is_bitcode());
        Vec::from_iter(container.map(|kind| {
            let rest = if kind.is_object() { "the machine code and the rest" } else { "the rest" };
            Loss::once(LossKind::Dropped, "container", format!("{rest} of the {kind}"))
        }))
    }
}

impl Part<'_> {
    /// Reads and translates it.
    pub fn translate(&self, options: &Options) -> Result<(Translated, Outcome), Error> {
        self.apply(options, |module| module.translate(options))
    }

    /// Changes only what its release's `llvm-as` would.
    pub fn assemble(&self, options: &Options) -> Result<(Translated, Outcome), Error> {
        self.apply(options, Module::assemble)
    }

    fn apply(
        &self,
        options: &Options,
        translate: impl FnOnce(Module) -> Result<(Module, Report), Error>,
    ) -> Result<(Translated, Outcome), Error> {
        let module = self.read(options)?;
        let guess = module.release_is_guessed().then(|| module.release());
        let (module, report) = translate(module).map_err(|error| self.blame(error))?;
        let outcome = Outcome { guess, ..Outcome::new(self.label.clone(), options.target, report) };
        Ok((Translated::Module(Box::new(module)), outcome))
    }
}

impl Error {
    /// The printer's reason to stop.
    pub(crate) fn unprintable(reason: std::io::Error) -> Error {
        Error::new(Code::Unprintable, reason)
    }
}
