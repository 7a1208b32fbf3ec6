//! Translates the bitcode in a static library.

use std::io;

use llconv_container::{Archive, Limits};
use llconv_ir::parallel;

use crate::error::Code;
use crate::{Container, Error, Format, Loss, LossKind, Module, Options, Release, Report, symbols};

const HIDDEN_CODE: &str = "embedded-bitcode";
const HIDDEN: &str = "bitcode embedded in native members";

/// Translates each member of an `ar` archive that is bitcode, and writes the archive with a new symbol table.
///
/// Native members keep their code. Bitcode embedded in them would still trip an old `nm` or `ar`, so it is hidden
/// and reported as dropped. `from` overrides the members' release, and `load` reads a thin archive's member by its
/// path; the result is a regular archive.
///
/// It also takes what one member may be: bitcode with any number of modules, such as a split LTO unit.
pub fn translate_archive(
    bytes: &[u8],
    from: Option<Release>,
    options: &Options,
    mut load: impl FnMut(&str) -> io::Result<Vec<u8>>,
) -> Result<(Vec<u8>, Report), Error> {
    if matches!(Format::of(bytes), Format::Bitcode | Format::WrappedBitcode) {
        return translate_member(bytes, from, options).map(|member| (member.bitcode, Report::merged(member.losses)));
    }
    Error::check_size(bytes)?;
    let mut archive = Archive::parse(bytes, Limits::default(), &mut load).map_err(Error::container)?;
    let translate = |member: &mut llconv_container::Member<'_>| {
        let translated =
            translate_member(member.bytes(), from, options).map_err(|error| error.within(member.name()))?;
        member.replace(translated.bitcode, translated.symbols);
        Ok(translated.losses)
    };
    let outcomes: Vec<Result<Vec<Loss>, Error>> =
        parallel::map(archive.members.iter_mut().filter(|member| member.is_bitcode()), translate);
    let mut losses = outcomes.into_iter().collect::<Result<Vec<_>, _>>()?.concat();
    let rewritten = archive.write().map_err(Error::container)?;
    if let Some(first) = rewritten.hidden.first() {
        if options.strict {
            return Err(
                Error::refused(HIDDEN_CODE, format_args!("a strict translation cannot keep {HIDDEN}")).within(first)
            );
        }
        losses.push(Loss {
            kind: LossKind::Dropped,
            code: HIDDEN_CODE,
            construct: HIDDEN.to_owned(),
            count: rewritten.hidden.len() as u64,
            function: None,
        });
    }
    Ok((rewritten.bytes, Report::merged(losses)))
}

#[derive(Default)]
struct Translated {
    bitcode: Vec<u8>,
    symbols: Vec<Vec<u8>>,
    losses: Vec<Loss>,
}

/// A member may hold several modules, as a split LTO unit does.
fn translate_member(bytes: &[u8], from: Option<Release>, options: &Options) -> Result<Translated, Error> {
    let (mut translated, mut modules) = (Translated::default(), Vec::new());
    for member in Container::open(bytes, "")?.members {
        let (module, report) = Module::read_as(&member.bytes, from)?.translate(options)?;
        translated.symbols.extend(symbols::defined(&module.ir));
        translated.losses.extend(report.into_losses());
        modules.push(module);
    }
    translated.bitcode = match &modules[..] {
        [only] => only.to_bitcode()?,
        _ if options.target.release().0 < llconv_ir::Release::V4 => {
            return Err(Error::new(Code::Unwritable, "several modules in one file need LLVM 4 or later"));
        }
        several => {
            let raw = several
                .iter()
                .map(|module| module.to_raw_bitcode(false).map(|pieces| pieces.concat()))
                .collect::<Result<Vec<_>, _>>()?;
            llconv_container::join_modules(raw.iter().map(Vec::as_slice))
        }
    };
    Ok(translated)
}
