//! What the library wants in `!nvvm.annotations`.

use llconv_ir::AttributeKind::AlignStack;
use llconv_ir::{CallingConv, GlobalId, Place};

use super::{UNSUPPORTED, library};
use crate::build::attribute_sets::edit_attributes;
use crate::build::nvvm_annotations::{NAME, annotate};
use crate::facts::nvvm::{Dialect, HEEDS_REGISTER_LIMIT};
use crate::{Context, Pass, Refusal, rules};

rules! {
    KERNEL: Rewritten "nvvm-kernel" [V7..] case "nvvm",
        "for `nvvm`: `ptx_kernel`, and `alignstack` on parameters", "Entries of `!nvvm.annotations`.";
    REGISTER_LIMIT: Dropped "nvvm-register-limit" [V7..=V7] case "nvvm_forms",
        "for `nvvm`: a kernel's limit on registers, before CUDA 12.4", "The library ignores it.";
}

pub(super) const PASS: Pass = Pass { name: "nvvm/annotations", run, rules: RULES };

/// For those that the general pass has made of attributes.
pub(super) const SPELLING: Pass = Pass { name: "nvvm/annotation-keys", run: respell, rules: &[] };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    for id in cx.module.globals.order().to_vec() {
        let Some(function) = cx.module.globals[id].function_mut() else { continue };
        if function.convention == CallingConv::PTX_KERNEL {
            function.convention = CallingConv::C;
            annotate(cx.module, id, "kernel", 1);
            cx.log.applied(&KERNEL);
        }
        attributes(cx, id)?;
    }
    Ok(())
}

fn attributes(cx: &mut Context<'_>, id: GlobalId) -> Result<(), Refusal> {
    let list = cx.module.globals[id].function().map(|function| function.attributes).unwrap_or_default();
    let attributes = &cx.module.attributes;
    if attributes.find_string(attributes[list].function, b"nvvm.blocksareclusters").is_some()
        && cx.lacks(Dialect::BlocksAreClusters)
    {
        return Err(UNSUPPORTED.refuse_anywhere("`\"nvvm.blocksareclusters\"`").within(cx.module, id));
    }
    let aligned = attributes[list].sets().filter(|&(_, set)| attributes.find(set, AlignStack).is_some());
    for place in aligned.map(|(place, _)| place).collect::<Vec<_>>() {
        // The result counts as the first.
        let position = match place {
            Place::Function => continue,
            Place::Result => 0,
            Place::Param(index) => index as u64 + 1,
        };
        if let Some(bytes) = edit_attributes(cx.module, id, place, |set| set.take_int(AlignStack)).flatten() {
            annotate(cx.module, id, "align", position << 16 | bytes);
            cx.log.applied(&KERNEL);
        }
    }
    Ok(())
}

fn respell(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let ignores_limit = library(cx).is_before(HEEDS_REGISTER_LIMIT);
    let metadata = &mut cx.module.metadata;
    for entry in metadata.find_named(NAME).map(|named| named.operands.clone()).into_iter().flatten().flatten() {
        let global = metadata.elements(entry).first().and_then(|&id| metadata.value(id?)?.as_global());
        for position in (1..metadata.elements(entry).len()).step_by(2) {
            match metadata.elements(entry)[position].and_then(|key| metadata.string(key)) {
                // Only the modern dialect knows LLVM's name too.
                Some(b"maxclusterrank") => {
                    metadata.references_mut(entry)[position] = Some(metadata.add_string(b"cluster_max_blocks"))
                }
                Some(b"maxnreg") if ignores_limit => cx.log.report_many(&REGISTER_LIMIT, "`maxnreg`", 1, global),
                _ => {}
            }
        }
    }
    Ok(())
}
