//! Parses text of any dialect into a module.
//!
//! A pass reads the text as one release, and notes which releases have the syntax that it meets. If no release was
//! named and those notes favour another, a second pass reads it as that one, unless it would come to the same.

mod alike;
mod attributes;
mod call;
mod constants;
mod cursor;
mod debug_info;
mod error;
mod finish;
mod function;
mod globals;
mod guess;
mod instruction;
mod memory;
mod metadata;
mod parser;
mod structural;
mod summary;
mod symbols;
mod tail;
mod top_level;
mod types;

use llconv_ir::{Feature, Module, Release, Releases, Site};

use alike::Alike;
pub use error::ParseError;
use error::{Fault, Parse};
use parser::{Dialect, Evidence, Parser};

/// A module, and what its text says of its release.
#[derive(Debug)]
pub struct Parsed {
    pub module: Module,
    /// The releases that have all of the text's syntax. None if it mixes dialects.
    pub fits: Option<Releases>,
    /// Whether neither the caller nor `!llvm.ident` named the module's release.
    pub guessed: bool,
    pub locator: Locator,
}

/// Finds the definitions of a parsed module in its text, by parsing that again.
#[derive(Clone, Copy, Debug)]
pub struct Locator(Dialect);

impl Locator {
    /// The byte offset in `text` at which `site` is defined, if the text defines it.
    pub fn offset(self, text: &[u8], site: Site) -> Option<usize> {
        let mut parser = Parser::new(text, self.0);
        parser.wanted = Some(site);
        parser.module().ok()?;
        parser.found
    }
}

/// Reads `text` as release `from`, or else as the release that it fits best.
///
/// The module has the right shape but is not verified. It may hold what its release's `llvm-as` upgrades with a pass
/// of its own, such as renamed intrinsics and old attributes.
pub fn parse(text: &[u8], from: Option<Release>) -> Result<Parsed, ParseError> {
    error::check_encoding(text)?;
    let outcome = match from {
        Some(release) => read(text, release, true).map(|pass| pass.into_parsed(false)),
        None => guess::read_as_best_fit(text),
    };
    outcome.map_err(|failure| {
        let age = guess::newer_producer(text).map(|name| format!("; the file is newer than llconv: `{name}` made it"));
        ParseError::new(text, failure.offset, failure.message() + &age.unwrap_or_default())
    })
}

/// The text, read as one release.
struct Pass {
    module: Module,
    evidence: Evidence,
    alike: Alike,
    dialect: Dialect,
}

impl Pass {
    /// Whether reading the text as `release` would give the same module.
    fn stands_for(&self, release: Release) -> bool {
        let own = self.dialect.release;
        let [is_opaque, was_opaque] = [release, own].map(|release| release.has(Feature::OpaquePointersByDefault));
        release == own || (self.alike.contains(release) && (self.evidence.opaque_pointers || is_opaque == was_opaque))
    }

    fn into_parsed(self, guessed: bool) -> Parsed {
        Parsed { module: self.module, fits: self.evidence.fits(), guessed, locator: Locator(self.dialect) }
    }
}

/// Pointers are typed if the release can have them so and the text spells them so, and never has `ptr`.
fn read(text: &[u8], release: Release, strict: bool) -> Parse<Pass> {
    let typed_pointers = !release.has(Feature::OpaquePointersByDefault);
    let mut dialect = Dialect { release, strict, typed_pointers, may_switch_pointers: true };
    loop {
        let mut parser = Parser::new(text, dialect);
        match parser.module() {
            Ok(()) => {
                return Ok(Pass { module: parser.module, evidence: parser.evidence, alike: parser.alike, dialect });
            }
            Err(failure) if failure.fault == Fault::OtherPointers => {
                dialect.typed_pointers = !dialect.typed_pointers;
                dialect.may_switch_pointers = dialect.typed_pointers;
            }
            Err(failure) => return Err(failure),
        }
    }
}
