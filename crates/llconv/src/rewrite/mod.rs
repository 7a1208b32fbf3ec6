//! Writes a container back as itself, with every module inside translated.

mod assembly;
mod bitcode;
pub(crate) mod linking;
mod symbols;

use std::collections::BTreeSet;
use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};

use llconv_container::{Archive, Budget, Foreign, Holder, Kind, Limits, Member, Piece, Role, ThinLoader};
use llconv_ir::limits::Allowance;
use llconv_ir::{parallel, threads};

use crate::{Error, ErrorKind, Loss, LossKind, Options, Release, Report};
use linking::{Linking, Requests};
use symbols::Symbols;

const HIDDEN_CODE: &str = "embedded-bitcode";
const HIDDEN: &str = "bitcode embedded in native members";
const UNTRANSLATED_CODE: &str = "untranslated-part";

/// Translates every module in an `ar` archive, and writes the archive with a new symbol table.
///
/// Native members keep their code. Bitcode embedded in them that cannot be translated would still trip an old `nm` or
/// `ar`, so it is hidden and reported as dropped. `from` overrides the members' release, and `load` reads a thin
/// archive's member by its path; the result is a regular archive.
///
/// It also takes what one member may be: bitcode with any number of modules, such as a split LTO unit.
pub fn translate_archive(
    bytes: &[u8],
    from: Option<Release>,
    options: &Options,
    mut load: impl FnMut(&str) -> io::Result<Vec<u8>>,
) -> Result<(Vec<u8>, Report), Error> {
    if !Kind::of(bytes).is_some_and(|kind| kind.is_bitcode() || kind.is_archive()) {
        return Err(Error::container("the input is neither an archive nor bitcode"));
    }
    let options = Options { from, ..options.clone() };
    let rewritten = threads::limit(options.threads, || rewrite(bytes, &options, None, &mut load))?;
    let report = Report::merged(rewritten.losses).asking(rewritten.consumer_options);
    Ok((rewritten.bytes.unwrap_or_else(|| bytes.to_vec()), report))
}

pub(crate) fn rewrite(
    bytes: &[u8],
    options: &Options,
    linking: Option<&Linking>,
    load: ThinLoader<'_>,
) -> Result<Rewritten, Error> {
    Error::check_size(bytes)?;
    let budget = Mutex::new(Budget::new(Limits::default(), bytes));
    let rewriter = Rewriter { options, linking, budget: &budget, depth: 0 };
    let rewritten = match Kind::of(bytes) {
        Some(kind) if kind.is_archive() => rewriter.archive(bytes, load),
        _ => rewriter.file(bytes),
    };
    // Which member crosses the limit depends on the threads, so none is named.
    rewriter.spend(0).and(rewritten)
}

/// What became of a file or a part of one.
#[derive(Default)]
pub(crate) struct Rewritten {
    /// None if it stays as it is.
    pub(crate) bytes: Option<Vec<u8>>,
    pub(crate) losses: Vec<Loss>,
    pub(crate) consumer_options: BTreeSet<&'static str>,
    requests: Requests,
    /// Of bitcode.
    symbols: Symbols,
}

impl Rewritten {
    /// Takes over what is known of a part, and returns its bytes.
    fn absorb(&mut self, mut part: Rewritten) -> Option<Vec<u8>> {
        self.losses.append(&mut part.losses);
        self.consumer_options.append(&mut part.consumer_options);
        self.requests.append(part.requests);
        part.bytes
    }
}

#[derive(Clone, Copy)]
struct Rewriter<'r> {
    options: &'r Options,
    /// Only what this linker reads and is too old for is translated.
    linking: Option<&'r Linking>,
    budget: &'r Mutex<Budget>,
    depth: usize,
}

impl<'r> Rewriter<'r> {
    fn budget(&self) -> MutexGuard<'r, Budget> {
        self.budget.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn spend(self, bytes: usize) -> Result<(), Error> {
        let overgrown = |_| Error::container(format_args!("with all that it holds, the input {}", Allowance::EXCEEDED));
        self.budget().repeat(bytes).map_err(overgrown)
    }

    fn deeper(self) -> Result<Rewriter<'r>, Error> {
        self.budget().check_depth(self.depth).map_err(Error::container)?;
        Ok(Rewriter { depth: self.depth + 1, ..self })
    }

    fn file(self, bytes: &[u8]) -> Result<Rewritten, Error> {
        match Kind::of(bytes) {
            Some(kind) if kind.is_bitcode() => self.bitcode(bytes),
            Some(kind) if kind.is_holder() => self.holder(bytes, kind),
            Some(Kind::Archive) => self.archive(bytes, &mut crate::container::load_nothing),
            Some(Kind::Zip) if crate::Container::open(bytes, "").is_ok_and(|zip| zip.members.is_empty()) => {
                Ok(Rewritten::default())
            }
            Some(kind) => self.untranslated(&format!("a nested {kind}")),
            None => match Foreign::of(bytes).filter(|foreign| foreign.is_packed()) {
                Some(foreign) => self.untranslated(&format!("a part that is {}", foreign.name)),
                None => Ok(Rewritten::default()),
            },
        }
    }

    /// Leaves a part as it is, though modules may be inside.
    fn untranslated(self, part: &str) -> Result<Rewritten, Error> {
        if self.linking.is_some() {
            return Ok(Rewritten::default());
        }
        let construct = format!("any module in {part} stays in its release");
        if self.options.strict || self.options.deny_warnings {
            return Err(Error::refused(UNTRANSLATED_CODE, format_args!("warnings are denied, and {construct}")));
        }
        Ok(Rewritten {
            losses: vec![Loss::once(LossKind::Warning, UNTRANSLATED_CODE, construct)],
            ..Rewritten::default()
        })
    }

    fn archive(self, bytes: &[u8], load: ThinLoader<'_>) -> Result<Rewritten, Error> {
        let inner = self.deeper()?;
        let mut archive = Archive::parse_within(bytes, &mut self.budget(), load).map_err(Error::container)?;
        let members =
            parallel::map(&archive.members, |member| inner.member(member).map_err(|error| error.within(member.name())));
        let members = members.into_iter().collect::<Result<Vec<_>, _>>()?;
        if members.iter().any(|member| member.symbols.is_uncertain()) {
            archive.read_index(&mut self.budget()).map_err(Error::container)?;
        }
        let (mut whole, mut is_changed) = (Rewritten::default(), self.linking.is_none() && self.depth == 0);
        for (member, mut rewritten) in archive.members.iter_mut().zip(members) {
            if member.is_bitcode() {
                member.set_symbols(std::mem::take(&mut rewritten.symbols).into_names(&member.indexed));
            }
            if let Some(bytes) = whole.absorb(rewritten) {
                member.replace(bytes);
                is_changed = true;
            }
        }
        whole.bytes = is_changed.then(|| archive.write()).transpose().map_err(Error::container)?;
        Ok(whole)
    }

    /// An object whose bitcode cannot be translated still has its machine code.
    fn member(self, member: &Member<'_>) -> Result<Rewritten, Error> {
        let (bytes, kind) = (member.bytes(), Kind::of(member.bytes()).filter(|kind| kind.is_object()));
        let (error, kind) = match (self.file(bytes), kind) {
            (Err(error), Some(kind)) if matches!(error.kind(), ErrorKind::Refused | ErrorKind::Input) => (error, kind),
            (outcome, _) => return outcome,
        };
        let Ok(Some(hidden)) = llconv_container::hide_bitcode(bytes, kind) else { return Err(error) };
        if self.options.strict {
            let reason = error.message();
            return Err(Error::refused(
                HIDDEN_CODE,
                format_args!("a strict translation cannot keep {HIDDEN}: {reason}"),
            ));
        }
        let mut rest = self.file(&hidden)?;
        rest.bytes.get_or_insert(hidden);
        rest.losses.push(Loss::once(LossKind::Dropped, HIDDEN_CODE, HIDDEN.to_owned()));
        Ok(rest)
    }

    fn holder(self, bytes: &[u8], kind: Kind) -> Result<Rewritten, Error> {
        let inner = self.deeper()?;
        let holder = match Holder::open(bytes, kind, &mut self.budget()) {
            // What a linker accepts is for it to say.
            Err(llconv_container::Error::Damaged { .. }) if self.linking.is_some() => return Ok(Rewritten::default()),
            opened => opened.map_err(Error::container)?,
        };
        let piece = |piece: &Piece<'_>| {
            inner
                .piece(piece, kind)
                .map_err(|error| if piece.name.is_empty() { error } else { error.within(&piece.name) })
        };
        let mut whole = Rewritten::default();
        if self.linking.is_some() {
            whole.requests = Requests::of_object(bytes);
        }
        let pieces = parallel::map(&holder.pieces, piece).into_iter().map(|piece| Ok(whole.absorb(piece?)));
        let replacements = pieces.collect::<Result<Vec<_>, Error>>()?;
        if replacements.iter().any(Option::is_some) {
            whole.bytes = Some(holder.write(&replacements, &mut self.budget()).map_err(Error::container)?);
        }
        Ok(whole)
    }

    fn piece(self, piece: &Piece<'_>, holder: Kind) -> Result<Rewritten, Error> {
        match piece.role {
            role if self.linking.is_some_and(|linking| !linking.reads(role)) => Ok(Rewritten::default()),
            Role::Embedded | Role::FatLto => self.section(piece.bytes, holder),
            Role::Offloading => self.for_device(piece.bytes),
            Role::XarBundle => self.untranslated("a xar bundle (__LLVM,__bundle)"),
            Role::File => self.file(piece.bytes),
        }
    }

    /// What the options say of the host's triple, layout and functions does not hold for a device.
    fn for_device(self, bytes: &[u8]) -> Result<Rewritten, Error> {
        let options =
            Options { triple: None, data_layout: None, declarations: None, as_text: false, ..self.options.clone() };
        Rewriter { options: &options, ..self }.file(bytes)
    }

    fn section(self, bytes: &[u8], holder: Kind) -> Result<Rewritten, Error> {
        let files = llconv_container::bitcode_files(bytes, &mut self.budget()).map_err(Error::container)?;
        if files.is_empty() {
            return Err(Error::container(llconv_container::Error::no_bitcode_in_section(holder)));
        }
        let (mut whole, mut joined, mut is_changed) = (Rewritten::default(), Vec::new(), false);
        for (file, rewritten) in files.iter().zip(parallel::map(&files, |file| self.bitcode(file))) {
            let new = whole.absorb(rewritten?);
            is_changed |= new.is_some();
            joined.extend_from_slice(new.as_deref().unwrap_or(file));
        }
        Ok(Rewritten { bytes: is_changed.then_some(joined), ..whole })
    }
}

impl crate::Module {
    /// Translates the code for devices that a host's module carries.
    pub(crate) fn translate_offloaded(&mut self, options: &Options) -> Result<Vec<Loss>, Error> {
        let mut budget = Budget::new(Limits::default(), &[]);
        budget.share_allowance(self.ir.allowance);
        Rewriter { options, linking: None, budget: &Mutex::new(budget), depth: 0 }.offloaded(&mut self.ir)
    }
}
