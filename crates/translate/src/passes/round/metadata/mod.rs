//! Metadata other than debug info.

mod attachments;
mod shapes;

use llconv_ir::{Feature, Md, NodeKind, ValueKind};

use crate::facts::metadata::MetadataForm;
use crate::{Context, Pass, Refusal, rules};

rules! {
    TBAA: Rewritten "tbaa-tags" [..] case "old_attachments",
        "scalar and struct-path `!tbaa` tags", "Struct-path tags from LLVM 3.4, and before that the type of the access.";
    LOOP_HINTS: Rewritten "vectorizer-hints" [V3_5..] case "old_attachments",
        "`llvm.vectorizer.*` loop hints", "`llvm.loop.*`.";
    WEIGHT_ORIGIN: Dropped "branch-weight-origin" [..=V18] case "attachments", "where branch weights come from", "";
    MISFIT: Dropped "attachment" [..] case "metadata_boundaries", "attachments in a shape or place that the target rejects", "";
    STRONGER: Dropped "attachment-meaning" [..=V22] case "attachments",
        "attachments that would promise more in the target",
        "Such as `!range`, `!nonnull` and `!align` without `!noundef` before LLVM 17, and alias scopes before 12.";
    CFI_GUIDS: Rewritten "cfi-function-guids" [..=V22] case "cfi_functions",
        "`!cfi.functions`", "Without the GUIDs, which the target works out from the names.";
    LOCAL_LIST: Dropped "function-local-metadata" [V3_6..] case "local_metadata",
        "metadata that lists a function's own values", "It becomes `!{}`.";
    DISTINCT: Dropped "distinct-metadata" [..=V3_5] case "metadata_boundaries", "`distinct`", "";
}

pub(crate) const PASS: Pass = Pass { name: "round/metadata", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    attachments::convert(cx);
    if cx.lacks(MetadataForm::CfiFunctionGuids) && !cx.route().is_assembly {
        remove_cfi_guids(cx);
    }
    if cx.lacks(MetadataForm::NullsInNamedMetadata) {
        cx.module.metadata.named.iter_mut().for_each(|named| named.operands.retain(Option::is_some));
    }
    match (cx.source.has(Feature::MetadataApartFromValues), cx.target.has(Feature::MetadataApartFromValues)) {
        (false, true) => drop_local_lists(cx),
        (true, false) => drop_distinctness(cx),
        _ => {}
    }
    Ok(())
}

/// The target would take a GUID for a type.
fn remove_cfi_guids(cx: &mut Context<'_>) {
    const NAME: &[u8] = b"cfi.functions";
    let metadata = &mut cx.module.metadata;
    let entries = metadata.find_named(NAME).map(|named| named.operands.clone()).unwrap_or_default();
    for (position, entry) in entries.into_iter().enumerate() {
        if let Some(&[name, linkage, Some(guid), ref types @ ..]) = entry.map(|entry| metadata.elements(entry))
            && metadata.value(guid).is_some()
        {
            let elements = [&[name, linkage], types].concat();
            metadata.named_mut(NAME)[position] = Some(metadata.add_tuple(&elements));
            cx.log.applied(&CFI_GUIDS);
        }
    }
}

fn drop_local_lists(cx: &mut Context<'_>) {
    for function in cx.module.defined_functions() {
        crate::build::walk::edit_instructions(cx.module, function, |module, body, id| {
            for operand in
                body.operands_mut(id).iter_mut().filter(|operand| matches!(operand.kind(), ValueKind::List(_)))
            {
                *operand = module.metadata.add_tuple(&[]).into();
                cx.log.report_in(&LOCAL_LIST, "function-local metadata", function);
            }
        });
    }
}

/// A node that refers to itself, as a loop's does, stays apart from others all the same.
fn drop_distinctness(cx: &mut Context<'_>) {
    let metadata = &mut cx.module.metadata;
    for id in metadata.ids() {
        let Some(node) = metadata.node(id).filter(|node| node.distinct && node.kind == NodeKind::Tuple) else {
            continue;
        };
        if !node.references.contains(&Some(id)) {
            cx.log.report(&DISTINCT, "`distinct` on metadata");
        }
        let mut draft = node.to_draft();
        draft.distinct = false;
        metadata.define(id, Md::Node(draft.node()));
    }
}
