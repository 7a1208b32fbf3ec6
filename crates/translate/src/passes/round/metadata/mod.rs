//! Metadata other than debug info.

mod attachments;
mod module_flags;

use llconv_ir::{Feature, Md, NodeKind, Release, ValueKind};

use crate::{Context, Pass, Refusal, old_rules};

pub(crate) const PASS: Pass = Pass {
    name: "round/metadata",
    run,
    rules: &[],
    old_rules: old_rules! {
        "scalar `!tbaa` tags" [V3_4..] Rewritten "Struct-path tags.",
        "struct-path `!tbaa` tags" [..=V3_3] Rewritten "The type of the access.",
        "`llvm.vectorizer.*` loop hints" [V3_5..] Rewritten "`llvm.loop.*`.",
        "module flags that merge by `Max` or `Min`" [..=V14] Rewritten "The behaviour that the target's own compilers use.",
        "`!llvm.linker.options`" [..=V4] Rewritten "The module flag `Linker Options`, and back from 5.",
        "attachments in a shape or place that the target rejects" [..] Dropped "",
        "`!range`, `!nonnull` and `!align` without `!noundef`, from LLVM 17 on" [..=V16] Dropped "A miss would be undefined behaviour.",
        "metadata that lists a function's own values" [V3_6..] Dropped "It becomes `!{}`.",
        "`distinct`" [..=V3_5] Dropped "",
    },
};

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    attachments::convert(cx);
    module_flags::convert(cx);
    if cx.target > Release::V2_8 {
        cx.module.metadata.named.iter_mut().for_each(|named| named.operands.retain(Option::is_some));
    }
    match (cx.source.has(Feature::MetadataApartFromValues), cx.target.has(Feature::MetadataApartFromValues)) {
        (false, true) => drop_local_lists(cx),
        (true, false) => drop_distinctness(cx),
        _ => {}
    }
    Ok(())
}

fn drop_local_lists(cx: &mut Context<'_>) {
    for function in cx.module.defined_functions() {
        crate::build::walk::edit_instructions(cx.module, function, |module, body, id| {
            for operand in
                body.operands_mut(id).iter_mut().filter(|operand| matches!(operand.kind(), ValueKind::List(_)))
            {
                *operand = module.metadata.add_tuple(&[]).into();
                cx.log.add(crate::EntryKind::Dropped, "function-local metadata", 1, Some(function));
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
            cx.log.dropped("`distinct` on metadata");
        }
        let mut draft = node.to_draft();
        draft.distinct = false;
        metadata.define(id, Md::Node(draft.node()));
    }
}
