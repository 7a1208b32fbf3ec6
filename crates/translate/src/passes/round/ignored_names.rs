//! Reports the module flags and metadata that the target ignores. The pass for attributes reports those.

use llconv_ir::{Arena, Id, KindId};

use crate::build::ignored_names::{Loss, RULES};
use crate::build::{module_flags, nvvm_annotations};
use crate::facts::strings::{attachment, module_flag, named_metadata, nvvm_annotation};
use crate::{Context, Pass, Refusal};

pub(crate) const PASS: Pass = Pass { name: "round/ignored-names", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if cx.route().is_assembly {
        return Ok(());
    }
    flags(cx);
    named(cx);
    if !cx.options.consumer().reads_every_annotation() {
        annotations(cx);
    }
    attachments(cx);
    Ok(())
}

fn flags(cx: &mut Context<'_>) {
    for flag in module_flags::all(cx.module) {
        let key = module_flags::key(cx.module, flag);
        let is_off = module_flags::integer(cx.module, cx.module.metadata.elements(flag)[2]) == Some(0);
        let construct = || format!("module flag `{}`", key.escape_ascii());
        if let Some(loss) = module_flag(key).and_then(|name| Loss::of_name(name, cx.route(), is_off, construct)) {
            loss.report(&mut cx.log, 1, None);
        }
    }
}

fn named(cx: &mut Context<'_>) {
    let route = cx.route();
    for named in &cx.module.metadata.named {
        let (is_off, construct) = (named.operands.is_empty(), || format!("`!{}`", named.name.escape_ascii()));
        if let Some(loss) = named_metadata(&named.name).and_then(|name| Loss::of_name(name, route, is_off, construct)) {
            loss.report(&mut cx.log, 1, None);
        }
    }
}

fn annotations(cx: &mut Context<'_>) {
    let (route, metadata) = (cx.route(), &cx.module.metadata);
    let entries = metadata.find_named(nvvm_annotations::NAME).into_iter().flat_map(|named| &named.operands);
    for entry in entries.flatten().map(|&entry| metadata.elements(entry)) {
        let global = entry.first().and_then(|&id| metadata.value(id?)?.as_global());
        for key in entry.iter().skip(1).step_by(2).filter_map(|&id| metadata.string(id?)) {
            let construct = || format!("`{}` in `!nvvm.annotations`", key.escape_ascii());
            if let Some(loss) = nvvm_annotation(key).and_then(|name| Loss::of_name(name, route, false, construct)) {
                loss.report(&mut cx.log, 1, global);
            }
        }
    }
}

fn attachments(cx: &mut Context<'_>) {
    let mut losses: Arena<KindId, Option<Loss>> = Arena::default();
    for kind in (0..cx.module.metadata.kind_count()).map(KindId::new) {
        let key = cx.module.metadata.kind_name(kind);
        let construct = || format!("`!{}` attachment", key.escape_ascii());
        losses.push(attachment(key).and_then(|name| Loss::of_name(name, cx.route(), false, construct)));
    }
    for (id, global) in cx.module.globals.iter() {
        let lost = global.attachments.iter().filter_map(|attachment| losses[attachment.kind].as_ref());
        lost.for_each(|loss| loss.report(&mut cx.log, 1, Some(id)));
    }
    cx.queue(move |_, body, log| {
        // Leftovers of editing are among all attachments, so those only say whether to look.
        if body.all_attachments().iter().all(|attachment| losses[attachment.kind].is_none()) {
            return;
        }
        let kinds = body.instructions().flat_map(|id| body.attachments(id)).map(|attachment| attachment.kind);
        let mut lost: Vec<KindId> = kinds.filter(|&kind| losses[kind].is_some()).collect();
        lost.sort_unstable();
        for run in lost.chunk_by(PartialEq::eq) {
            losses[run[0]].iter().for_each(|loss| loss.report(log, run.len() as u64, log.function));
        }
    });
}
