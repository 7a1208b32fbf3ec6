//! Early releases take only plain names for metadata.

use hashbrown::HashSet;
use llconv_ir::{Id, KindId, NamedMetadata};

use crate::facts::metadata::MetadataForm;
use crate::{Context, Pass, Refusal, rules};

rules! {
    RENAMED: PassedOn "metadata-name" [..=V3_5] case "early_parsers",
        "a kind of attachment that is not letters, digits, `_`, `-` and `.` after a first letter; in text for 2.x, \
        such named metadata too", "Renamed, so whatever looks for the old name misses it.";
    EMPTY: Dropped "empty-named-metadata" [..=V2_7] case "early_parsers",
        "named metadata that lists nothing", "The release prints it, but cannot parse it.";
}

pub(crate) const PASS: Pass = Pass { name: "legacy/metadata-names", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if cx.lacks(MetadataForm::AnyKindName) {
        rename_kinds(cx);
    }
    // Android finds its own lists by their names, which start with `#`, and reads no text.
    let is_text = cx.options.as_text && cx.options.profile.is_none();
    if cx.lacks(MetadataForm::EmptyNamedMetadataInText) && !cx.route().is_assembly {
        let is_idle =
            |named: &mut NamedMetadata| named.operands.is_empty() && (is_text || !named.name.starts_with(b"#"));
        for empty in cx.module.metadata.named.extract_if(.., is_idle) {
            cx.log.report(&EMPTY, &format!("empty `!{}`", empty.name.escape_ascii()));
        }
    }
    if is_text && cx.lacks(MetadataForm::AnyNameInText) {
        rename_lists(cx);
    }
    Ok(())
}

/// A name that none of `taken` has, if the old one will not do. `others` may follow the first letter.
fn plain_name(old: &[u8], others: &[u8], taken: &mut HashSet<Vec<u8>>) -> Option<Vec<u8>> {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || others.contains(byte);
    if old.first().is_some_and(u8::is_ascii_alphabetic) && old.iter().all(is_plain) {
        return None;
    }
    let stem: String = old.iter().map(|byte| if is_plain(byte) { char::from(*byte) } else { '_' }).collect();
    let numbered = (taken.len()..).map(|serial| format!("md.{stem}.{serial}"));
    [format!("md.{stem}")].into_iter().chain(numbered).map(String::into_bytes).find(|new| taken.insert(new.clone()))
}

fn construct(old: &[u8], new: &[u8]) -> String {
    format!("`!{}`, renamed `!{}`", old.escape_ascii(), new.escape_ascii())
}

fn rename_kinds(cx: &mut Context<'_>) {
    let metadata = &mut cx.module.metadata;
    let kinds = (0..metadata.kind_count()).map(KindId::new);
    let mut taken = kinds.clone().map(|kind| metadata.kind_name(kind).to_vec()).collect();
    for kind in kinds {
        if let Some(new) = plain_name(metadata.kind_name(kind), b"_-.", &mut taken) {
            cx.log.report(&RENAMED, &construct(metadata.kind_name(kind), &new));
            metadata.rename_kind(kind, &new);
        }
    }
}

fn rename_lists(cx: &mut Context<'_>) {
    let mut taken = cx.module.metadata.named.iter().map(|named| named.name.clone()).collect();
    for named in &mut cx.module.metadata.named {
        if let Some(new) = plain_name(&named.name, b"_-.$", &mut taken) {
            cx.log.report(&RENAMED, &construct(&named.name, &new));
            named.name = new;
        }
    }
}
