//! Makes the ThinLTO summary anew, so that it is true of the translated module.
//!
//! Edges and flags come from the module as it now is. What translation cannot change comes from the old summary: how
//! hot a call is, where virtual calls and virtual tables point, and what module-level assembly defines.

mod describe;
mod uses;

use llconv_ir::summary::{self, IndexKind, SummaryFeature};
use llconv_ir::{Attachment, Global, GlobalId, GlobalKind, KindId, Module, limits};

use crate::build::module_flags;
use crate::context::check_growth;
use crate::{Context, Pass, Refusal, rules};

rules! {
    REMADE: Rewritten "thinlto-summary-remade" [V4..] case "summary",
        "ThinLTO summary", "Made anew for the translated module, whose hash it gets.";
    SUMMARY: Dropped "thinlto-summary" [..=V6] case "summary",
        "ThinLTO summary, for LLVM before 4 or as text before 7", "The linker treats the module as one for full LTO.";
    ANALYSES: Dropped "thinlto-analyses" [V4..] case "summary_analyses",
        "memory profiles and stack safety in a ThinLTO summary of another release",
        "The linker clones no allocation sites, and takes pointers that are passed to another module to escape.";
    UNREADABLE: Refused "unreadable-summary" [V9..] case "summary_unreadable",
        "virtual tables whose ThinLTO summary is damaged or of an unknown version",
        "The linker would devirtualise calls without knowing these tables.";
    COMBINED: Refused "combined-index" [..] case "summary_combined",
        "a combined ThinLTO index", "It describes modules as they were. Make it anew from the translated ones.";
}

pub(crate) const PASS: Pass = Pass { name: "summary", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let Some(mut old) = cx.module.summary.take() else { return Ok(()) };
    let is_kept = match old.kind {
        IndexKind::Combined if cx.route().is_assembly => {
            cx.module.summary = Some(old);
            return Ok(());
        }
        IndexKind::Combined => {
            return Err(
                COMBINED.refuse_anywhere("a combined ThinLTO index, which must be made anew from translated modules")
            );
        }
        _ if cx.options.as_text && cx.lacks(SummaryFeature::Text) => false,
        IndexKind::Thin => !cx.lacks(SummaryFeature::Summaries),
        IndexKind::Full => !cx.lacks(SummaryFeature::FullLto),
    };
    if !is_kept {
        // A module for full LTO stays one without it.
        if old.kind == IndexKind::Thin {
            cx.log.report(&SUMMARY, "ThinLTO summary");
        }
        return Ok(());
    }
    if old.modules.is_empty() && needs_virtual_tables(cx) {
        return Err(UNREADABLE.refuse_anywhere("virtual tables whose ThinLTO summary cannot be read"));
    }
    if cx.source != cx.target && drop_analyses(&mut old) {
        cx.log.report(&ANALYSES, "memory profiles and stack safety for ThinLTO");
    }
    // GUIDs follow the release of the module, which has the target's form by now.
    let source = std::mem::replace(&mut cx.module.release, cx.target);
    name_anonymous_globals(cx.module);
    if !cx.lacks(SummaryFeature::AssignedGuids) && !cx.options.as_text {
        assign_guids(cx.module);
    }
    let (index, spent) = describe::index(cx.module, &old, cx.route());
    cx.module.release = source;
    cx.module.summary = Some(Box::new(index));
    cx.module.allowance.spend(spent);
    cx.log.applied(&REMADE);
    check_growth(cx.module)
}

/// A split unit has them in its other module, which is linked whole.
fn needs_virtual_tables(cx: &Context<'_>) -> bool {
    let has_type = |global: &Global| global.attachments.iter().any(|attachment| attachment.kind == KindId::TYPE);
    cx.source.has(SummaryFeature::VirtualTables)
        && !cx.lacks(SummaryFeature::VirtualTables)
        && module_flags::number(cx.module, summary::SPLIT_LTO_UNIT.name).unwrap_or(0) == 0
        && cx.module.globals.iter().any(|(_, global)| global.variable().is_some() && has_type(global))
}

/// Each release matches them to instructions by rules of its own. Says whether there were any.
fn drop_analyses(index: &mut summary::Index) -> bool {
    let mut count = 0;
    for summary in index.values.values_mut().flat_map(|entry| &mut entry.summaries) {
        if let summary::Details::Function(function) = &mut summary.details {
            count += function.parameters.drain(..).len()
                + function.allocations.drain(..).len()
                + function.call_sites.drain(..).len();
        }
    }
    count > 0
}

/// A summary knows a global by its name.
fn name_anonymous_globals(module: &mut Module) {
    let mut serials = 0u64..;
    for id in module.globals.order().to_vec() {
        if module.globals[id].name().is_empty() {
            serials.find(|serial| module.globals.rename(id, format!("anon.{serial}").as_bytes()));
        }
    }
}

fn assign_guids(module: &mut Module) {
    for id in module.globals.order().to_vec() {
        let global = &module.globals[id];
        let is_object = global.function().is_some() || global.variable().is_some();
        if is_object && !global.is_declaration() && module.assigned_guid(global).is_none() {
            let (guid, ty) = (module.guid(global), module.types.int(64));
            let number = module.int(ty, guid as i64);
            let element = module.metadata.wrap(number);
            let node = module.metadata.add_tuple(&[Some(element)]);
            module.globals[id].attachments.push(Attachment { kind: KindId::GUID, node });
        }
    }
}

/// The function, variable or ifunc that a global is, or that it is an alias into.
fn object_behind(module: &Module, mut id: GlobalId) -> Option<GlobalId> {
    for _ in 0..limits::NESTING {
        let GlobalKind::Alias(mut target) = module.globals[id].kind else { return Some(id) };
        while let Some(constant) = module.constants.get(target) {
            let is_number = |value| module.constants.get(value).is_some_and(|constant| constant.operands.is_empty());
            target = constant.operands.iter().copied().find(|&operand| !is_number(operand))?;
        }
        id = target.as_global()?;
    }
    None
}
