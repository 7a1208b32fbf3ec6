//! Tells the release of text that does not name it.

use llconv_ir::{Feature, Module, Release, Releases, Type, intrinsics};

use super::error::{Fault, Parse, invalid};
use super::parser::Evidence;
use super::{Parsed, Pass, read};

const PRODUCER: &[u8] = b"clang version ";

/// Where text of unknown origin is first tried. It has typed pointers, and so can read both kinds.
const FIRST_TRY: Release = Release::V14;

/// One release for each way to read the same words: with opaque pointers, implicit types or structural types.
const OTHER_TRIES: [Release; 4] = [FIRST_TRY, Release::V15, Release::V3_6, Release::V2_9];

/// The release in a string such as `Debian clang version 14.0.6`. Apple's versions are not LLVM's.
fn producer_in(text: &[u8], start: usize) -> Option<Release> {
    let version = version_in(text, start)?;
    Release::from_version(version).or(Release::is_after_latest(version).then_some(Release::LATEST))
}

fn version_in(text: &[u8], start: usize) -> Option<&str> {
    let mut words = text[start + PRODUCER.len()..].split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'.');
    str::from_utf8(words.next()?).ok().filter(|_| !text[..start].ends_with(b"Apple "))
}

/// For an error's message: the compiler that the text mentions, if that is from after the latest release.
pub(super) fn newer_producer(text: &[u8]) -> Option<String> {
    let version = version_in(text, memchr::memmem::find(text, PRODUCER)?)?;
    Release::is_after_latest(version).then(|| format!("{}{version:.20}", PRODUCER.escape_ascii()))
}

/// Whether the module has a flag that only snapshots after the latest release write.
fn has_snapshot_flags(module: &Module) -> bool {
    let metadata = &module.metadata;
    let flags = metadata.find_named(b"llvm.module.flags").into_iter().flat_map(|named| &named.operands);
    flags.flatten().any(|&flag| {
        let string = |position: usize| metadata.string((*metadata.elements(flag).get(position)?)?);
        matches!(
            (string(1), string(2)),
            (Some(b"exception-model" | b"long-double-type" | b"thread-model"), _)
                | (Some(b"float-abi"), Some(b"hard" | b"soft"))
        )
    })
}

fn named_producer(module: &Module) -> Option<Release> {
    let metadata = &module.metadata;
    let nodes = metadata.find_named(b"llvm.ident")?.operands.iter().flatten();
    let strings = nodes.filter_map(|&node| metadata.string((*metadata.elements(node).first()?)?));
    strings.filter_map(|ident| producer_in(ident, memchr::memmem::find(ident, PRODUCER)?)).max()
}

pub(super) fn read_as_best_fit(text: &[u8]) -> Parse<Parsed> {
    let mentioned = memchr::memmem::find(text, PRODUCER).and_then(|start| producer_in(text, start));
    let mut first = read_somehow(text, mentioned.unwrap_or(FIRST_TRY))?;
    let producer = named_producer(&first.module);
    let by_flags = has_snapshot_flags(&first.module).then_some(Release::LATEST);
    let release = best_fit(&first, producer.or(by_flags));
    if producer != Some(release) {
        check_prefix_data(text, &first)?;
    }
    let pass = if first.stands_for(release) {
        first.module.release = release;
        first
    } else {
        let fallback = Some(first.dialect.release).filter(|&release| candidates(first.evidence).contains(release));
        drop(first);
        read(text, release, false).or_else(|failed| read(text, fallback.ok_or(failed)?, false))?
    };
    let guessed = producer != Some(pass.module.release);
    Ok(pass.into_parsed(guessed))
}

/// Up to 3.5 prefix data is run as code, and after that it is not, so a guess could change what the program does.
fn check_prefix_data(text: &[u8], pass: &Pass) -> Parse<()> {
    let candidates = candidates(pass.evidence);
    let has_prefix =
        pass.module.globals.iter().any(|(_, global)| global.function().is_some_and(|f| f.prefix.is_some()));
    if has_prefix && !candidates.first.has(Feature::PrologueData) && candidates.last.has(Feature::PrologueData) {
        let at = memchr::memmem::find(text, b" prefix ").map_or(0, |space| space + 1);
        return Err(invalid(
            at,
            "`prefix` changed its meaning in LLVM 3.6, and the text fits both sides; name its release",
        ));
    }
    Ok(())
}

/// Reads the text as `release`, or failing that as others that take it differently. The furthest error counts.
fn read_somehow(text: &[u8], release: Release) -> Parse<Pass> {
    let mut failed = match read(text, release, false) {
        Ok(pass) => return Ok(pass),
        Err(failed) => failed,
    };
    for other in OTHER_TRIES.into_iter().filter(|&other| other != release) {
        if matches!(failed.fault, Fault::BeyondLimit(_)) {
            break;
        }
        match read(text, other, false) {
            Ok(pass) => return Ok(pass),
            Err(again) if again.offset > failed.offset => failed = again,
            Err(_) => {}
        }
    }
    Err(failed)
}

/// The releases that the syntax allows. Text of mixed dialects goes by its newest parts.
fn candidates(evidence: Evidence) -> Releases {
    let opaque = evidence.opaque_pointers.then(|| Releases::from(Feature::OpaquePointersByDefault).first);
    let fits = evidence.fits().unwrap_or(Releases { first: evidence.oldest, last: evidence.oldest });
    let first = opaque.map_or(fits.first, |opaque| opaque.max(fits.first));
    Releases { first, last: fits.last.max(first) }
}

/// Of the candidates that have the most of the module's intrinsics, the producer, or else the oldest in which
/// its structs keep their names.
fn best_fit(pass: &Pass, producer: Option<Release>) -> Release {
    let (module, mut candidates) = (&pass.module, candidates(pass.evidence));
    if module.release.has(Feature::StructuralTypes) && candidates.first <= Release::V2_9 && producer.is_none() {
        candidates.last = candidates.last.min(Release::V2_9);
    } else if has_twin_structs(module) {
        candidates.first = candidates.nearest(Release::V3_0);
    }
    let scores = intrinsic_scores(module);
    let has_names = module.types.ids().any(|ty| matches!(module.types[ty], Type::Named { .. }));
    let keeps_names = |release: Release| has_names && !release.has(Feature::StructuralTypes);
    let releases = Release::ALL.iter().copied().filter(|&release| candidates.contains(release));
    let best = releases.max_by_key(|&release| {
        (scores[release as usize], Some(release) == producer, keeps_names(release), std::cmp::Reverse(release))
    });
    best.unwrap_or(candidates.first)
}

/// By release, how many of the declared intrinsics it has, with a point for the name and one for the signature.
fn intrinsic_scores(module: &Module) -> Vec<usize> {
    let mut scores = vec![0; Release::ALL.len()];
    for (_, global) in module.globals.iter().filter(|(_, global)| global.name().starts_with(b"llvm.")) {
        for range in intrinsics::releases(global.name()) {
            let intrinsic = intrinsics::lookup(global.name(), range.last);
            let fits =
                intrinsic.is_some_and(|intrinsic| intrinsic.overloads(&module.types, global.value_type).is_some());
            scores[range.first as usize..=range.last as usize]
                .iter_mut()
                .for_each(|score| *score += 1 + usize::from(fits));
        }
    }
    scores
}

/// Whether 2.x would take two of the module's struct types for one.
fn has_twin_structs(module: &Module) -> bool {
    let mut seen = hashbrown::HashSet::new();
    let is_named = |ty: &llconv_ir::TypeId| matches!(&module.types[*ty], Type::Named { name, .. } if !name.is_empty());
    module.types.ids().filter(is_named).filter_map(|ty| module.types.struct_body(ty)).any(|body| !seen.insert(body))
}
