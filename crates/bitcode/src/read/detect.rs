//! Tells which release wrote a module.

use llconv_bitstream::Record;
use llconv_ir::{Id, KindId, Metadata, Release};

use super::RawModule;
use super::outline::Outline;
use crate::codes::{block, module, types};
use crate::error::Result;

/// The release that the producer names, or else the oldest that leaves all of the file's marks.
pub(super) fn release(raw: &RawModule<'_>, outline: &Outline<'_>) -> Result<Release> {
    let by_shape = by_kinds(outline).max(by_record_lengths(outline));
    if let Some(producer) = raw.producer() {
        let least = if outline.version >= 2 { Release::V5 } else { Release::V3_8 };
        return Ok(named_release(producer).unwrap_or(by_shape).max(least));
    }
    // A module's own first kind may be the one that the next release built in.
    let by_shape = last_by_function_length(outline).map_or(by_shape, |last| by_shape.min(last));
    // Android's writers are forks in newer trees, so their lists of kinds say nothing about the format.
    Ok(match outline.version {
        0 if outline.first_codes => Release::V2_7,
        0 if outline.has_old_types() => by_shape.clamp(Release::V2_8, Release::V2_9),
        0 if has_old_function_types(outline)? => Release::V3_0,
        0 => by_shape.clamp(Release::V3_1, Release::V3_2),
        1 => by_shape.clamp(Release::V3_2, Release::V4),
        _ => by_shape.max(Release::V5),
    })
}

/// The release in a string such as `LLVM14.0.6`. Vendors' numbers, such as Apple's, are not LLVM's.
fn named_release(producer: &[u8]) -> Option<Release> {
    let version = version(producer)?;
    Release::from_version(version).or(Release::is_after_latest(version).then_some(Release::LATEST))
}

fn version(producer: &[u8]) -> Option<&str> {
    Some(str::from_utf8(producer).ok()?.strip_prefix("LLVM")?.trim_start())
}

/// Whether an identification string names a release after the latest.
pub fn is_newer(producer: &[u8]) -> bool {
    version(producer).is_some_and(Release::is_after_latest)
}

/// Every writer lists all the kinds of attachment that its release has built in, with the module's own after them.
fn by_kinds(outline: &Outline<'_>) -> Release {
    let names = Metadata::default();
    let mut release = Release::OLDEST;
    for index in 0..names.kind_count() {
        let kind = KindId::new(index);
        let since = kind.built_in_since().unwrap_or(release);
        let listed = |(number, name): &(u64, Vec<u8>)| {
            // Forks from 3.8 on slip kinds of their own between LLVM's.
            name == names.kind_name(kind) && (*number == index as u64 || since > Release::V3_8)
        };
        if !outline.kinds.iter().any(listed) {
            return release;
        }
        if KindId::new(index + 1).built_in_since() != Some(since) {
            release = since;
        }
    }
    release
}

/// The first release whose records have each length, not counting the name's place in the string table.
const LENGTHS: &[(u64, usize, Release)] = &[
    (module::FUNCTION, 10, Release::V2_9),
    (module::FUNCTION, 11, Release::V3_4),
    (module::FUNCTION, 12, Release::V3_5),
    (module::FUNCTION, 14, Release::V3_6),
    (module::FUNCTION, 15, Release::V3_7),
    (module::FUNCTION, 16, Release::V6),
    (module::FUNCTION, 17, Release::V8),
    (module::FUNCTION, 19, Release::V9),
    (module::FUNCTION, 20, Release::V23),
    (module::VARIABLE, 9, Release::V2_9),
    (module::VARIABLE, 10, Release::V3_3),
    (module::VARIABLE, 11, Release::V3_5),
    (module::VARIABLE, 13, Release::V5),
    (module::VARIABLE, 14, Release::V6),
    (module::VARIABLE, 16, Release::V9),
    (module::VARIABLE, 17, Release::V15),
    (module::VARIABLE, 18, Release::V18),
    (module::ALIAS_OLD, 5, Release::V3_5),
    (module::COMDAT, 0, Release::V3_5),
    (module::ALIAS, 0, Release::V3_8),
    (module::SOURCE_FILENAME, 0, Release::V3_9),
];

fn by_record_lengths(outline: &Outline<'_>) -> Release {
    let name_fields = if outline.version >= 2 { 2 } else { 0 };
    let first_release = |(code, operands): (u64, &[u64])| {
        LENGTHS.iter().rfind(|row| row.0 == code && row.1 + name_fields <= operands.len()).map(|row| row.2)
    };
    outline.records().filter_map(first_release).max().unwrap_or(Release::OLDEST)
}

/// The last release whose function records are as short as this file's, which has no string table.
fn last_by_function_length(outline: &Outline<'_>) -> Option<Release> {
    let (_, operands) = outline.records().find(|record| record.0 == module::FUNCTION && outline.version < 2)?;
    LENGTHS.iter().find(|row| row.0 == module::FUNCTION && row.1 > operands.len())?.2.previous()
}

/// Whether the type table uses, or has an abbreviation for, the function type record of 3.0.
fn has_old_function_types(outline: &Outline<'_>) -> Result<bool> {
    let mut record = Record::default();
    for header in outline.blocks(block::TYPES) {
        let mut block = header.open(&outline.info);
        while let Some(code) = block.next_record(&mut record)? {
            if code == types::FUNCTION_OLD || block.abbreviates(types::FUNCTION_OLD) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
